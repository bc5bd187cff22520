import { folderSource } from "./source.ts";
import { folderTarget } from "./target.ts";

/** Local folders and network shares. */
export const folder = { sources: { folder: folderSource }, targets: { folder: folderTarget } };
