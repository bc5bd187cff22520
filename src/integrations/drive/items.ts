// A drive's files and folders, and how they are read from Microsoft Graph's JSON.
import { z } from "zod";
import { unreadableReply } from "../../clients/rest/replies.ts";
import type { Json } from "../../core/json.ts";
import { GRAPH } from "../shared/graph.ts";

export const ITEM_FIELDS =
  "id,name,root,parentReference,file,deleted,eTag,size,createdDateTime,lastModifiedDateTime,createdBy,lastModifiedBy";

interface DriveFileVersion {
  /** Changes with the content, and also with the file's name or the value of a library column. */
  eTag: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  contentType?: string | undefined;
  quickXorHash?: string | undefined;
  /** The id of the user, or else of the app, that last changed the file. */
  actor?: string | undefined;
  /** The id of the user or app that created the file, if that differs from `actor`. */
  creator?: string | undefined;
}

/**
 * A file or a folder. Paths are worked out from `parentId`: Graph's changes give no path, and report nothing for the
 * files in a renamed folder.
 */
export interface DriveItem {
  id: string;
  /** Null for the drive's root. */
  parentId: string | null;
  name: string;
  file?: DriveFileVersion | undefined;
}

export type DriveFile = DriveItem & { file: DriveFileVersion };

export type DriveChange = DriveItem | { id: string; isDeleted: true };

const text = z.string().min(1);
const facet = z.object({});
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const identity = z.object({ id: text.nullish() }).nullish();
const identities = z.object({ user: identity, application: identity }).nullish();
const itemInFolder = z.object({ id: text, name: text, parentReference: z.object({ id: text }) });

const file = itemInFolder
  .extend({
    file: z.object({ mimeType: text.nullish(), hashes: z.object({ quickXorHash: z.string().nullish() }).nullish() }),
    eTag: text,
    size: z.int().min(0).nullish(),
    createdDateTime: time.nullish(),
    lastModifiedDateTime: time,
    createdBy: identities,
    lastModifiedBy: identities,
  })
  .transform(({ id, name, parentReference, file, ...row }): DriveItem => {
    const [actor, creator] = [actorOf(row.lastModifiedBy), actorOf(row.createdBy)];
    const version: DriveFileVersion = {
      eTag: row.eTag,
      size: row.size ?? 0,
      createdAt: row.createdDateTime ?? null,
      modifiedAt: row.lastModifiedDateTime,
      contentType: file.mimeType ?? undefined,
      quickXorHash: file.hashes?.quickXorHash || undefined,
      actor,
      creator: creator === actor ? undefined : creator,
    };
    return { id, parentId: parentReference.id, name, file: version };
  });

const root = z.object({ id: text, root: facet }).transform(({ id }): DriveItem => ({ id, parentId: null, name: "" }));

/** Whatever is not a file counts as a folder, also a notebook or a shortcut. */
const folder = itemInFolder
  .extend({ file: z.null().optional() })
  .transform(({ id, name, parentReference }): DriveItem => ({ id, parentId: parentReference.id, name }));

const deletion = z.object({ id: text, deleted: facet }).transform(({ id }) => ({ id, isDeleted: true as const }));
const item = z.union([root, file, folder]);
const change = z.union([deletion, item]);

export function readItem(row: Json): DriveItem {
  return parseRow(item, row);
}

export function readChange(row: Json): DriveChange {
  return parseRow(change, row);
}

export function actorOf(by: z.output<typeof identities>): string | undefined {
  return by?.user?.id ?? by?.application?.id ?? undefined;
}

/** The counter in an eTag such as `"{GUID},7"`, which rises with each change. */
export function revisionIn(eTag: string): number {
  return Number(/,(\d+)"$/.exec(eTag)?.[1] ?? 0);
}

/** An unreadable row fails the whole reply. If it were skipped, its file would look unchanged or deleted. */
function parseRow<Value>(shape: z.ZodType<Value>, row: Json): Value {
  const { success, data } = shape.safeParse(row);
  // V8 may store the row's strings as slices of the whole reply, which would stay in memory. Cloning copies them.
  if (success) return structuredClone(data);
  throw unreadableReply(GRAPH, "an item lacks its id, name, folder, eTag or time", "Nothing is lost.");
}
