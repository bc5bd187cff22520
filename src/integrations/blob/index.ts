import { blob as blobSource } from "./source.ts";
import { blob as blobTarget } from "./target.ts";

/** Azure Blob Storage. */
export const blob = { sources: { blob: blobSource }, targets: { blob: blobTarget } };
