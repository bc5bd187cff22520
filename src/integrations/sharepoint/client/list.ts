// A SharePoint list in terms that are the same through Microsoft Graph and through SharePoint's own API.
import { z } from "zod";
import { readGuid } from "../../../core/guid.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import type { PastVersion } from "../../../core/merged-edits.ts";

export interface List {
  /** The site's URL, without a final slash. */
  site: string;
  /** A GUID in lower case. */
  id: string;
  isLibrary: boolean;
}

/** `name` is the internal one. */
export type Column = { name: string } & (
  | { kind: "plain" }
  | { kind: "choice"; isMultiple: boolean; choices: string[] }
  | { kind: "person"; isMultiple: boolean }
  /** It shows the column `shows` of the items in `list` whose ids are in the column `idsIn`. */
  | { kind: "lookup"; isMultiple: boolean; list: string; shows: string; idsIn: string }
);

export interface ListItem {
  kind: "item";
  id: number;
  /** Rises with each change. `versionLabel` does not: it stands still without versioning, and 1.10 follows 1.9. */
  revision: string;
  versionLabel: string | null;
  modified: string;
  /** From the server's root, and not encoded. */
  path: string;
  contentType: { id: string; name: string | null };
  hasAttachments: boolean;
  /** A column's value or, for a person or a lookup, its id or ids. */
  cell(column: Column): Json | undefined;
}

export interface DeletedItem {
  kind: "deleted";
  id: number;
}

export interface ListPage {
  rows: (ListItem | DeletedItem)[];
  /** Where to go on after these rows, and all before them. */
  cursor?: string | undefined;
}

export interface ListClient {
  list: List;
  columns(): Promise<Column[]>;
  /** The changes since the cursor or, without one, every item. Rejects with `cursor-expired` if it is too old. */
  read(cursor: string | undefined): AsyncIterable<ListPage>;
  /** An item's version history, with each editor's email address as the actor. */
  versions(id: number): Promise<PastVersion[]>;
  /** Some values of an item in another list of the site. Undefined if there is no such item. */
  lookUp(list: string, id: number, names: string[]): Promise<JsonObject | undefined>;
  /** The same for the site's list of people. */
  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined>;
}

/** SharePoint's own columns that the connector leaves out, or gives under another name. */
const BUILT_IN = new Set([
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

/** A user's column begins with an underscore only where its first character is escaped, as in `_x0032_026`. */
export function isOffered({ name }: { name: string }): boolean {
  return !BUILT_IN.has(name) && !/^_(?!x[\da-f]{4}_)/i.test(name);
}

/** An ETag, read as the counter in `"7"` or `"{GUID},7"`. */
export const revision = z
  .string()
  .transform((etag) => /[",](\d+)"$/.exec(etag)?.[1])
  .pipe(z.string());

/** The GUID that the text is, in any of the ways that SharePoint shows one. */
export function guidIn(text: string): string | undefined {
  return readGuid(text.replace(/^%7B/i, "{").replace(/%7D$/i, "}"));
}
