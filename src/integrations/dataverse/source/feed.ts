import { cursorExpired } from "../../../clients/rest/cursor.ts";
import { unreadable } from "../../../clients/rest/replies.ts";
import { Trail } from "../../../clients/rest/trail.ts";
import { asName, type JsonObject, member } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import type { Change, Feed, Item, Page } from "../../shared/changes/feed.ts";
import type { DataverseClient } from "../client/client.ts";
import { DATAVERSE, type Table } from "../client/protocol.ts";
import { asGuid, versionOf } from "../client/rows.ts";
import { SDK_MESSAGES, triggerBodyOf } from "./body.ts";
import type { Tracking } from "./settings.ts";

const SYSTEM_COLUMNS = ["versionnumber", "createdon", "modifiedon", "_modifiedby_value"];

/** The user's columns, and those that an event's fields come from. */
export function columnsToRead({ columns }: Tracking): string[] | undefined {
  return columns && [...new Set([...columns, ...SYSTEM_COLUMNS])];
}

/** Rejects with a problem if the table's changes are not tracked. */
export async function trackedTable(client: DataverseClient, name: string): Promise<Table> {
  const table = await client.table(name);
  if (table.tracksChanges) return table;
  throw new Problem({
    code: "changes-not-tracked",
    problem: `Dataverse does not track the changes of the table ${name}.`,
    mend: "In Power Apps, switch on Track changes among the table's advanced options.",
  });
}

/** A table's rows, by change tracking. */
export function tableFeed(client: DataverseClient, url: string, tracking: Tracking): Feed {
  const columns = columnsToRead(tracking);
  const selection = `${columns ?? "*"} `;
  let table: Table | undefined;

  async function* read(cursor: string | undefined): AsyncGenerator<Page> {
    table = await trackedTable(client, tracking.table);
    const { idColumn } = table;
    const trail = new Trail(DATAVERSE);
    // A delta link keeps the columns that it was begun with, so a cursor names them, and other ones need a new link.
    if (cursor !== undefined && !cursor.startsWith(selection)) throw cursorExpired();

    for (let link = cursor?.slice(selection.length) ?? client.listingLink(table, columns); ; ) {
      trail.pass(link);
      const page = await client.changes(link);
      if (page === "expired") throw cursorExpired();
      const changes = page.rows.map((row) => changeOf(row, idColumn));
      if (page.nextLink === undefined) return yield { changes, cursor: selection + checkedLink(page.deltaLink, url) };
      yield { changes };
      link = page.nextLink;
    }
  }

  return {
    address: `${url}/${tracking.table}`,
    read,
    removal: (id) => ({ body: triggerBodyOf(id, table ? { [table.idColumn]: id } : {}, SDK_MESSAGES.deleted) }),
  };
}

/** One that can never be followed must not take the place of one that can. */
function checkedLink(link: string | undefined, origin: string): string {
  if (link !== undefined && URL.canParse(link) && new URL(link).origin === origin) return link;
  throw unreadable(DATAVERSE, "its last page has no delta link on the same origin", "Check url. Nothing is lost.");
}

function changeOf(row: JsonObject, idColumn: string): Change {
  const isRemoval = asName(member(row, "@odata.context"))?.endsWith("$deletedEntity");
  const id = asGuid(member(row, isRemoval ? "id" : idColumn));
  const version = versionOf(row);
  if (id && isRemoval) return { kind: "removal", id };
  if (id && version) return itemOf(row, id, version);
  throw unreadable(DATAVERSE, "a row has no id or no version", "Check url. Nothing is lost.");
}

function itemOf(row: JsonObject, id: string, version: string): Item {
  const occurredAt = asName(member(row, "modifiedon"));
  const [actor, creator] = ["_modifiedby_value", "_createdby_value"].map((column) => asName(member(row, column)));
  return {
    kind: "item",
    id,
    stamp: version,
    version,
    occurredAt,
    actor,
    earlierActors: (type) => (type === "created" && creator && creator !== actor ? [creator] : []),
    modifiedAt: occurredAt === undefined ? undefined : Date.parse(occurredAt),
    body: (type) => triggerBodyOf(id, row, SDK_MESSAGES[type]),
  };
}
