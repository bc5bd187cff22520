import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { paged } from "../../api/queries.ts";
import type { ApiAlert } from "../../api/types.ts";
import { Segments } from "../../components/fields.tsx";
import { Card, Page } from "../../components/layout.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { Pager } from "../../components/table.tsx";
import { AlertItem } from "./alert-item.tsx";
import { Channels } from "./channels.tsx";
import { Rules } from "./rules.tsx";

const STATES: [string, string][] = [
  ["firing", "Firing"],
  ["cleared", "Cleared"],
];

export function AlertsPage() {
  const { state = "firing", after } = useSearch({ from: "/alerts" });
  const alerts = useQuery(paged<ApiAlert>("/alerts", { state, after }));
  return (
    <Page title="Alerts" lead="What needs action, and whether anyone was told.">
      <Card
        title={state === "firing" ? "Firing now" : "Cleared"}
        actions={<Segments name="state" label="State" options={STATES} />}
        flush
      >
        <Loaded query={alerts}>
          {({ items, next }) => (
            <>
              {items.length === 0 && (
                <Empty icon="bell" title={state === "firing" ? "No alert is firing" : "No alert has cleared yet"} />
              )}
              {items.map((alert) => (
                <AlertItem key={alert.id} alert={alert} />
              ))}
              <Pager next={next} />
            </>
          )}
        </Loaded>
      </Card>
      <Rules />
      <Channels />
    </Page>
  );
}
