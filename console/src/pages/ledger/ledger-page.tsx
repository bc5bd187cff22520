import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { paged } from "../../api/queries.ts";
import type { ApiEffect } from "../../api/types.ts";
import { SelectFilter, TextFilter } from "../../components/fields.tsx";
import { Page } from "../../components/layout.tsx";
import { Empty } from "../../components/states.tsx";
import { PagedTable } from "../../components/table.tsx";
import { titled } from "../../text/format.ts";
import { EFFECT_COLUMNS, keyOfEffect } from "./columns.tsx";

const STATUSES: ApiEffect["status"][] = ["outcome-unknown", "in-progress", "done", "failed"];

export function LedgerPage() {
  const search = useSearch({ from: "/ledger" });
  const effects = useQuery(paged<ApiEffect>("/ledger", search));
  return (
    <Page title="Ledger" lead="Side effects, each reserved under its key before it runs, so that it runs once.">
      <div className="card">
        <div className="filters">
          <TextFilter name="key" label="Key" />
          <TextFilter name="scope" label="Scope" />
          <SelectFilter name="status" label="Status" options={STATUSES.map((status) => [status, titled(status)])} />
        </div>
        <PagedTable query={effects} columns={EFFECT_COLUMNS} keyOf={keyOfEffect}>
          <Empty
            icon="ledger"
            title={search.key || search.scope || search.status ? "No effect matches" : "No effects yet"}
          >
            <p>One appears when a flow or a handler claims a key.</p>
          </Empty>
        </PagedTable>
      </div>
    </Page>
  );
}
