import { Link, linkOptions } from "@tanstack/react-router";
import { useStaleness } from "../../api/queries.ts";
import type { ApiOverview } from "../../api/types.ts";
import { Icon } from "../../components/icon.tsx";
import { Card, Notice } from "../../components/layout.tsx";
import { Age, Text } from "../../components/text.tsx";

type Concern = ApiOverview["concerns"][number];

export function Concerns({ concerns }: { concerns: Concern[] }) {
  const { isStale } = useStaleness();
  if (concerns.length === 0) return isStale ? null : <Notice tone="good">Nothing needs attention.</Notice>;
  return (
    <Card title="Needs attention" flush>
      <ul className="concerns">
        {concerns.map((concern) => {
          const { text, needsAction, since } = concern;
          const remedy = remedyOf(concern);
          return (
            <li key={text} data-tone={needsAction ? "bad" : "info"}>
              <Icon name={needsAction ? "warning" : "info"} />
              <p>
                <span className="unseen">{needsAction ? "Needs action: " : "For information: "}</span>
                <Text>{text}</Text>
              </p>
              {since && <Age>{since}</Age>}
              {remedy && (
                <Link {...remedy.link}>
                  {remedy.label} <Icon name="chevron" />
                </Link>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

/** The concerns of one source or route, for its own page. */
export function ConcernNotices({ concerns }: { concerns: Concern[] }) {
  return concerns.map(({ text, needsAction }) => (
    <Notice key={text} tone={needsAction ? "bad" : "info"}>
      <Text>{text}</Text>
    </Notice>
  ));
}

function remedyOf({ kind, id, source, route }: Concern) {
  if (kind === "dead-letters")
    return { label: "Review", link: linkOptions({ to: "/dead-letters", search: { route, reason: id } }) };
  if (kind === "effects")
    return { label: "Ledger", link: linkOptions({ to: "/ledger", search: { status: "outcome-unknown" } }) };
  if (kind === "alert" || kind === "signal") return { label: "Alerts", link: linkOptions({ to: "/alerts" }) };
  if (source) return { label: "Source", link: linkOptions({ to: "/sources/$name", params: { name: source } }) };
  return route && { label: "Route", link: linkOptions({ to: "/routes/$name", params: { name: route } }) };
}
