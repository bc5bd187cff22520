import { cursorExpired } from "../../../clients/rest/cursor.ts";
import { type EarlierActors, earlierActorsIn } from "../../../core/merged-edits.ts";
import type { Change, Feed, Item, Known, Page } from "../../shared/changes/feed.ts";
import type { DeletedItem, ListClient, ListItem } from "../client/list.ts";
import { actorIn, shapeDeleted } from "../client/shape.ts";
import { Shaper } from "../client/shaper.ts";

/** A cursor begins with the name of its API. Under the other one it has expired, and what is known still holds. */
export function listFeed(client: ListClient, api: string): Feed {
  // Every list has an item 1. Without the list's id, a route with two lists would take one's versions for stale.
  const subjectPrefix = `${client.list.id}/`;
  const cursorPrefix = `${api} `;

  async function* read(cursor: string | undefined): AsyncGenerator<Page> {
    if (cursor !== undefined && !cursor.startsWith(cursorPrefix)) throw cursorExpired();
    const shaper = new Shaper(client);
    async function complete(item: ListItem, known: Known | undefined): Promise<Partial<Item>> {
      const body = await shaper.shape(item);
      const [actor, author] = [actorIn(body, "Editor"), actorIn(body, "Author")];
      // A listing may bring thousands of new items, whose histories would take a call each.
      const others = known || cursor !== undefined ? await editorsSince(known, item, client) : [];
      if (!known && author !== undefined && author !== actor) others.push(author);
      return { actor, earlierActors: () => others, body: () => body };
    }
    for await (const page of client.read(cursor?.slice(cursorPrefix.length))) {
      const changes = page.rows.map((row) => changeOf(row, subjectPrefix + row.id, complete));
      yield { changes, cursor: page.cursor && cursorPrefix + page.cursor };
    }
  }

  return {
    address: client.list.id,
    read,
    removal: (id) => ({ body: shapeDeleted(Number(id.slice(subjectPrefix.length))) }),
  };
}

/** Shaping takes calls, so it waits until the item has turned out to be news. */
function changeOf(
  row: ListItem | DeletedItem,
  id: string,
  complete: (item: ListItem, known: Known | undefined) => Promise<Partial<Item>>,
): Change {
  if (row.kind === "deleted") return { kind: "removal", id };
  const { revision, modified } = row;
  const outline: Item = {
    kind: "item",
    id,
    stamp: revision,
    version: revision,
    occurredAt: modified,
    modifiedAt: Date.parse(modified),
    body: () => null,
  };
  return { ...outline, complete: async (known) => ({ ...outline, ...(await complete(row, known)) }) };
}

/** Who else has edited the item since it was known, or since it was made. */
async function editorsSince(known: Known | undefined, item: ListItem, client: ListClient): Promise<EarlierActors> {
  const most = Number(item.revision) - Number(known?.stamp ?? 0);
  if (most <= 1) return [];
  const edits = { most, after: known?.modifiedAt, until: Date.parse(item.modified) };
  const actors = earlierActorsIn(await client.versions(item.id), edits);
  // A flow that makes items and then edits them would loop through new subjects, which no limit on one subject ends.
  return known ? actors : actors.filter((actor) => actor !== null);
}
