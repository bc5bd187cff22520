// A SharePoint list, in terms that are the same through Microsoft Graph and through SharePoint's own API.

import { z } from "zod";
import { unreadableReply } from "../../clients/rest/replies.ts";
import { readGuid } from "../../core/guid.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { PastVersion } from "../../core/merged-edits.ts";
import { Problem } from "../../core/problem.ts";

/** SharePoint's own columns that Power Automate's connector leaves out, or gives under another name. */
const SYSTEM_COLUMNS = new Set([
  "ID",
  "ContentType",
  "Attachments",
  "Edit",
  "DocIcon",
  "AppAuthor",
  "AppEditor",
  "ComplianceAssetId",
  "LinkTitle",
  "LinkTitleNoMenu",
  "LinkFilename",
  "LinkFilenameNoMenu",
  "FileLeafRef",
  "FileSizeDisplay",
  "ItemChildCount",
  "FolderChildCount",
  "ParentVersionString",
  "ParentLeafName",
]);

export interface ListClient {
  list: SharePointList;
  columns(): Promise<ListColumn[]>;
  /**
   * The changes since the cursor or, without one, every item. Rejects with `cursorExpired()` if the cursor has expired.
   */
  read(cursor: string | undefined): AsyncIterable<ListItemsPage>;
  /** An item's version history, with each editor's email address as the actor. */
  versions(id: number): Promise<PastVersion[]>;
  /** The named columns of an item in another list of the site. Undefined if there is no such item. */
  lookUp(listId: string, id: number, names: string[]): Promise<JsonObject | undefined>;
  /** The named columns of a person in the site's hidden list of people. Undefined if there is no such person. */
  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined>;
}

export interface SharePointList {
  /** The site's URL, without a final slash. */
  site: string;
  /** A GUID in lower case. */
  id: string;
  isLibrary: boolean;
}

/** `name` is the column's internal name. */
export type ListColumn = { name: string } & (
  | { kind: "plain" }
  | { kind: "choice"; isMultiple: boolean; choices: string[] }
  | { kind: "person"; isMultiple: boolean }
  /** A lookup column shows the `shownColumn` of items in the list `listId`. This list's `idColumn` holds their ids. */
  | { kind: "lookup"; isMultiple: boolean; listId: string; shownColumn: string; idColumn: string }
);

export interface ListItem {
  kind: "item";
  id: number;
  /** A counter that rises with each change. */
  revision: string;
  /** Such as "1.10". It cannot order changes: it is not a decimal, and never changes in a list without versioning. */
  versionLabel: string | null;
  modified: string;
  /** From the server's root, and not percent-encoded. */
  path: string;
  contentType: { id: string; name: string | null };
  hasAttachments: boolean;
  /** This item's value in a column. For a person or lookup column, that is the id or ids that it refers to. */
  cell(column: ListColumn): Json | undefined;
}

export interface DeletedListItem {
  kind: "deleted";
  id: number;
}

export interface ListItemsPage {
  rows: (ListItem | DeletedListItem)[];
  /** Where the next read starts, once these rows and all before them are stored. */
  cursor?: string | undefined;
}

/** Reads an item's ETag, such as `"7"` or `"{GUID},7"`, as its revision. */
export const revisionInEtag = z
  .string()
  .transform((etag) => /[",](\d+)"$/.exec(etag)?.[1])
  .pipe(z.string());

/** A leading underscore marks a system column, unless it escapes the first character of a name, as in `_x0032_026`. */
export function isShownToFlows({ name }: { name: string }): boolean {
  return !SYSTEM_COLUMNS.has(name) && !/^_(?!x[\da-f]{4}_)/i.test(name);
}

/** Reads a GUID that is bare, in braces, or in `%7B…%7D` as it stands in the URL of a list's settings page. */
export function guidIn(text: string): string | undefined {
  return readGuid(text.replace(/^%7B/i, "{").replace(/%7D$/i, "}"));
}

/** Picks a site's list by its id or else by its title, in any letter case. Throws a problem if none fits. */
export function pickList<Found extends { id: string; title: string }>(lists: Found[], titleOrId: string): Found {
  const found =
    lists.find(({ id }) => id.toLowerCase() === guidIn(titleOrId)) ??
    lists.find(({ title }) => title.toLowerCase() === titleOrId.toLowerCase());
  if (found) return found;
  throw new Problem({
    code: "list-not-found",
    problem: "The site has no list of that title or id that the app may see.",
    mend: "Under list, write the title as Site contents shows it, or the id. An id outlasts a change of title.",
  });
}

/** Throws a problem that names the invalid property, and quotes no value. `what` names the row, as in "an item". */
export function parseRow<Parsed>(service: string, what: string, schema: z.ZodType<Parsed>, row: Json): Parsed {
  const parsed = schema.safeParse(row);
  if (parsed.success) return parsed.data;
  const property = parsed.error.issues[0]?.path.join(".") || "properties";
  throw unreadableReply(service, `${what} in it has no valid ${property}`, "Nothing is lost. Check the address.");
}
