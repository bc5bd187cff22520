import { z } from "zod";
import type { HttpReply } from "../../../clients/http/exchange.ts";
import { cursorExpired } from "../../../clients/rest/cursor.ts";
import { readODataPage } from "../../../clients/rest/odata.ts";
import { bodyOf, errorCodeOf } from "../../../clients/rest/replies.ts";
import { Trail } from "../../../clients/rest/trail.ts";
import { READ_FIXES, SHAREPOINT, type SharePointClient } from "./client.ts";
import { readRow } from "./rows.ts";

const KINDS = {
  Add: true,
  Update: true,
  SystemUpdate: true,
  DeleteObject: true,
  Restore: true,
  Rename: true,
  Move: true,
};
const DELETED = 3;
/** Too old, of another object, out of range, and the general code under which "too old" is also reported. */
const TOKEN_ERRORS = ["-2130575172", "-2130575173", "-2146233086", "-2146232832"];

const changeToken = z.object({ StringValue: z.string().min(1) }).transform(({ StringValue }) => StringValue);
const changeRow = z.object({ ItemId: z.int(), ChangeType: z.int(), ChangeToken: changeToken });

export interface LogEntry {
  id: number;
  isDeleted: boolean;
  token: string;
}

/** The token that means now. `list` is the list's path. */
export async function currentToken(sharePoint: SharePointClient, list: string): Promise<string> {
  const body = await sharePoint.get(`${list}?$select=CurrentChangeToken`);
  return readRow(SHAREPOINT, "the list", z.object({ CurrentChangeToken: changeToken }), body).CurrentChangeToken;
}

/** What has happened to the list's items since the token, oldest first. Only an empty reply says that there is no more. */
export async function* readLog(sharePoint: SharePointClient, list: string, since: string): AsyncGenerator<LogEntry[]> {
  const trail = new Trail(SHAREPOINT);
  for (let token: string | undefined = since; token !== undefined; ) {
    trail.pass(token);
    const body = { query: { Item: true, ...KINDS, ChangeTokenStart: { StringValue: token } } };
    const reply = await sharePoint.send({ method: "POST", url: `${list}/getchanges`, body, isRepeatable: true });
    if (isExpiry(reply)) throw cursorExpired();

    const entries: LogEntry[] = readODataPage(SHAREPOINT, bodyOf(SHAREPOINT, reply, READ_FIXES))
      .rows.map((row) => readRow(SHAREPOINT, "a change", changeRow, row))
      .map((row) => ({ id: row.ItemId, isDeleted: row.ChangeType === DELETED, token: row.ChangeToken }));
    yield entries;
    token = entries.at(-1)?.token;
  }
}

/** The message is in the site's language, so the code has to tell. Telling wrongly costs only a listing. */
function isExpiry(reply: HttpReply): boolean {
  return reply.status >= 400 && TOKEN_ERRORS.includes(errorCodeOf(reply)?.split(",")[0] ?? "");
}
