import { z } from "zod";
import { unreadable } from "../../../clients/rest/replies.ts";
import type { Json } from "../../../core/json.ts";
import { GRAPH } from "../../shared/graph/client.ts";

export interface FileVersion {
  /** Changes with the content, and also with the name or a column. */
  eTag: string;
  size: number;
  createdAt: number | null;
  modifiedAt: number;
  contentType?: string | undefined;
  quickXorHash?: string | undefined;
  /** The id of the user, or else of the app, that last changed it. */
  actor?: string | undefined;
  /** The same for who made it, if that was another. */
  creator?: string | undefined;
}

/** A file or a folder. It has no path: a delta read gives none, and says nothing of what lies in a renamed folder. */
export interface DriveItem {
  id: string;
  /** Null for the drive's root. */
  parentId: string | null;
  name: string;
  file?: FileVersion | undefined;
}

export type DriveChange = DriveItem | { id: string; isDeleted: true };

export const ITEM_FIELDS =
  "id,name,root,parentReference,file,deleted,eTag,size,createdDateTime,lastModifiedDateTime,createdBy,lastModifiedBy";

const text = z.string().min(1);
const facet = z.object({});
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const identity = z.object({ id: text.nullish() }).nullish();
const identities = z.object({ user: identity, application: identity }).nullish();
const placed = z.object({ id: text, name: text, parentReference: z.object({ id: text }) });

const file = placed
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
    const version: FileVersion = {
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

/** A notebook or a shortcut counts as a folder. */
const folder = placed
  .extend({ file: z.null().optional() })
  .transform(({ id, name, parentReference }): DriveItem => ({ id, parentId: parentReference.id, name }));

const deletion = z.object({ id: text, deleted: facet }).transform(({ id }) => ({ id, isDeleted: true as const }));

const item = z.union([root, file, folder]);
const change = z.union([deletion, item]);

export function actorOf(by: z.output<typeof identities>): string | undefined {
  return by?.user?.id ?? by?.application?.id ?? undefined;
}

/** The counter in an eTag such as `"{GUID},7"`, which rises with each change. */
export function revisionIn(eTag: string): number {
  return Number(/,(\d+)"$/.exec(eTag)?.[1] ?? 0);
}

export function readItem(row: Json): DriveItem {
  return read(item, row);
}

export function readChange(row: Json): DriveChange {
  return read(change, row);
}

/** A row that cannot be read fails the whole reply: to skip it would be to take its file for unchanged, or gone. */
function read<Value>(shape: z.ZodType<Value>, row: Json): Value {
  const { success, data } = shape.safeParse(row);
  // The copy frees the text of the page, of which each string may be a slice.
  if (success) return structuredClone(data);
  throw unreadable(GRAPH, "an item lacks its id, name, folder, eTag or time", "Nothing is lost.");
}
