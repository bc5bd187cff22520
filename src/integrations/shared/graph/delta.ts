import type { HttpReply } from "../../../clients/http/exchange.ts";
import { cursorExpired } from "../../../clients/rest/cursor.ts";
import { bodyOf, errorCodeOf, unreadable } from "../../../clients/rest/replies.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import { GRAPH, type GraphClient, type ReadOptions } from "./client.ts";

const FORGOTTEN = /^(SyncStateNotFound|SyncStateInvalid|ErrorSyncFolderNotFound)$/i;

export interface DeltaPage {
  rows: JsonObject[];
  /** Only the last page has it. */
  deltaLink: string | undefined;
}

/**
 * The pages of one round, from a path or from the delta link of the round before. It ends only after a page with a
 * delta link: else it rejects with a problem, which is `cursorExpired()` if Graph has forgotten the link.
 */
export async function* readDelta(
  graph: GraphClient,
  url: string,
  options: ReadOptions = {},
): AsyncGenerator<DeltaPage> {
  async function read(link: string): Promise<Json> {
    const reply = await graph.send({ url: link, headers: options.headers });
    if (isExpiry(reply)) throw cursorExpired();
    return bodyOf(GRAPH, reply, options.fixes);
  }
  for await (const { rows, nextLink, deltaLink } of graph.pages(url, read)) {
    if (nextLink !== undefined) yield { rows, deltaLink: undefined };
    else if (deltaLink === undefined) throw unreadable(GRAPH, "it has no link to go on from", "Nothing is lost.");
    else yield { rows, deltaLink: graph.own(deltaLink) };
  }
}

/** Outlook says it by a code, under any status from 400 up. */
function isExpiry(reply: HttpReply): boolean {
  return reply.status === 410 || (reply.status >= 400 && FORGOTTEN.test(errorCodeOf(reply) ?? ""));
}
