// The paths of SharePoint files, and the forms in which the connector shows a file. A path is relative to its site, and
// has no slash at either end.
import { posix } from "node:path";
import { unescape as decode } from "node:querystring";
import type { Json, JsonObject } from "../../../core/json.ts";
import { plainText } from "../../../wdl/definitions/values.ts";

export function pathOf(...parts: (Json | undefined)[]): string {
  return parts
    .flatMap((part) => plainText(part).split("/"))
    .filter(Boolean)
    .join("/");
}

/** The connector's identifier of a file or a folder is its path, encoded twice. */
export function pathInIdentifier(id: Json | undefined): string {
  return pathOf(decode(decode(plainText(id)).replaceAll("+", " ")));
}

export function isInside(path: string, folder: string): boolean {
  return folder === "" || `${path}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase());
}

export function itemColumns(path: string): JsonObject {
  const { dir, base, name } = posix.parse(path);
  return {
    "{Identifier}": identifierOf(path),
    "{IsFolder}": false,
    "{Name}": name,
    "{FilenameWithExtension}": base,
    "{Path}": `${dir}/`,
    "{FullPath}": path,
  };
}

export function metadataOf(path: string, version: number): JsonObject {
  const name = posix.basename(path);
  return {
    Id: identifierOf(path),
    Name: name,
    DisplayName: name,
    Path: `/${path}`,
    IsFolder: false,
    ETag: `"${version}"`,
  };
}

export function triggerHeaders(path: string): JsonObject {
  return { "x-ms-file-id": identifierOf(path), "x-ms-file-name": posix.basename(path), "x-ms-file-path": `/${path}` };
}

function identifierOf(path: string): string {
  return encodeURIComponent(new URLSearchParams({ path }).toString().slice("path=".length));
}
