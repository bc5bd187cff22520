import type { JsonObject } from "../../../core/json.ts";

export const SDK_MESSAGES = { created: "Create", updated: "Update", deleted: "Delete" } as const;

/** The flat row that a flow's Dataverse trigger gives. */
export function triggerBodyOf(id: string, columns: JsonObject, message: string): JsonObject {
  const { "@odata.context": _, ...row } = columns;
  return { ...row, ItemInternalId: id, SdkMessage: message };
}

/** The ids that a change has whichever way it comes, so that the second to bring it is a duplicate. */
export const sharedIds = {
  ofVersion: (row: string, version: string) => `${row}:${version}`,
  /** For a creation whose version can no longer be known. */
  ofCreation: (row: string) => `${row}:created`,
  /** `returnSeq` is the event that showed the row to be back, if it was deleted before. */
  ofDeletion: (row: string, returnSeq?: number) => `${row}:deleted${returnSeq === undefined ? "" : `:${returnSeq}`}`,
};
