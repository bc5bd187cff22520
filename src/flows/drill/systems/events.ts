// Which triggers a write fires.
import type { JsonObject } from "../../../core/json.ts";
import { columnNamed, DATAVERSE } from "../../../wdl/connectors/tables.ts";
import { isSettled } from "../../../wdl/definitions/settled.ts";
import { plainText, valueAt } from "../../../wdl/definitions/values.ts";
import { isInside, pathOf } from "./file-paths.ts";
import { readFilter } from "./filter.ts";
import type { RowChange } from "./rows.ts";
import type { Served } from "./served.ts";
import type { TableFacts, TableWatcher } from "./survey.ts";
import { merged } from "./values.ts";

const MESSAGES = { create: "Create", update: "Update", delete: "Delete" };

/** A row filter that cannot be evaluated lets the event through. */
export function eventsRaisedBy(write: RowChange, facts: TableFacts): Pick<Served, "events" | "caveat"> {
  const judged = facts.watchers.map((watcher) => ({ flow: watcher.flow, fires: fires(watcher, write) }));
  const unsure = judged.find((one) => one.fires === "unsure");
  const outputs = { headers: {}, body: bodyOf(write, facts) };
  return {
    events: judged.filter((one) => one.fires).map(({ flow }) => ({ flow, outputs })),
    caveat: unsure && `The row filter of the trigger of "${unsure.flow.name}" could not be evaluated.`,
  };
}

function fires({ watch, folder }: TableWatcher, write: RowChange): boolean | "unsure" {
  const { changes, columns, rowFilter = "" } = watch;
  const place = pathOf(valueAt(write.row.values, "{Path}") ?? folder);
  if (!changes.includes(write.change) || !isInside(place, folder)) return false;
  const namesColumn = columns.length === 0 || write.columns.some((one) => columns.includes(columnNamed(one)));
  if (write.change === "update" && !namesColumn) return false;
  const filter = readFilter(rowFilter);
  return typeof filter === "string" || !isSettled(rowFilter) ? "unsure" : filter.matches(write.row.values);
}

function bodyOf({ change, row }: RowChange, { table, idColumn }: TableFacts): JsonObject {
  const values = change === "delete" ? { [idColumn]: row.id } : row.values;
  const message = table.connector === DATAVERSE && { SdkMessage: MESSAGES[change] };
  return merged(values, { ItemInternalId: plainText(row.id), ...message });
}
