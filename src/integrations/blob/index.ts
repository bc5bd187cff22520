import { blobSource } from "./source.ts";
import { blobTarget } from "./target.ts";

/** Azure Blob Storage. */
export const blob = { sources: { blob: blobSource }, targets: { blob: blobTarget } };
