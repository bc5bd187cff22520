import { driveSource } from "./source.ts";

/** OneDrive and SharePoint's document libraries. */
export const drive = { sources: { drive: driveSource } };
