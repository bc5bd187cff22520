import { posix } from "node:path";
import { unescape as decode } from "node:querystring";
import mime from "mime";
import type { Json } from "../../../core/json.ts";
import { isChunked } from "../../../wdl/definitions/behaviour.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { toText } from "../../../wdl/expressions/index.ts";
import { isSuccess, type Reply } from "../../../wdl/interpreter/index.ts";
import { bytesOf } from "../../flow/live/http/request.ts";
import { encode } from "../../flow/live/parameters.ts";
import { refusal, reply } from "../../flow/live/sent.ts";
import { identifierOf } from "../client/shape.ts";
import type { Site } from "./site.ts";

const BYTES = "application/octet-stream";
const WITH_ITEM = "?$select=*,ListItemAllFields/Id&$expand=ListItemAllFields";

export function pathInIdentifier(identifier: string): string {
  const once = (text: string) => decode(text.replaceAll("+", " "));
  return once(once(identifier));
}

export async function getContent(site: Site, path: string): Promise<Reply> {
  const { rest, errand, parameters } = site;
  const result = await rest.attempt({ url: `${addressOf(site, "File", path)}/$value` }, errand.signal);
  if (result.kind !== "reply" || result.status !== 200) return errand.conclude(result);
  const isInferred = parameters.optional("inferContentType")?.toLowerCase() !== "false";
  const type = (isInferred && mime.getType(path)) || BYTES;
  return errand.conclude({ ...result, headers: { ...result.headers, "content-type": type } });
}

export async function getMetadata(site: Site, path: string): Promise<Reply> {
  const file = await site.errand.read(site.rest, { url: addressOf(site, "File", path) + WITH_ITEM });
  return reply(200, metadataOf(file, path));
}

export async function createFile(site: Site): Promise<Reply> {
  const { parameters } = site;
  const folder = parameters.text("folderPath");
  const name = parameters.matching("name", /^(?!\.+$)[^/\\]+$/, "a file's name without a folder");
  // The connector overwrites a file only where chunking is turned off.
  const overwrite = !isChunked(site.errand.call.step);
  const url = `${addressOf(site, "Folder", folder)}/Files/AddUsingPath(DecodedUrl=${literal(name)},Overwrite=${overwrite})`;
  const { bytes } = bytesOf(parameters.value("body") ?? "");
  const made = await site.send({
    method: "POST",
    url: url + WITH_ITEM,
    headers: { "content-type": BYTES },
    body: bytes,
  });
  return isSuccess(made) ? reply(200, metadataOf(made.body, `${folder}/${name}`)) : made;
}

/** These forms of the address take a % or a # in a name, which the ones ending in `Url` do not. */
function addressOf({ url, web }: Site, kind: "File" | "Folder", path: string): string {
  if (path.split(/[/\\]/).includes("..")) throw refusal("The path leads out of its folder.", "Remove the .. from it.");
  const whole = posix.join(decode(new URL(url).pathname), path).replace(/\/$/, "");
  return `${web}/Get${kind}ByServerRelativePath(DecodedUrl=${literal(whole)})`;
}

function literal(text: string): string {
  return `'${encode(text.replaceAll("'", "''"))}'`;
}

function metadataOf(file: Json, path: string): Json {
  const whole = posix.join("/", path);
  const name = textAt(file, "Name") ?? posix.basename(whole);
  return {
    ItemId: valueAt(file, "ListItemAllFields", "Id") ?? null,
    Id: identifierOf(whole),
    Name: name,
    DisplayName: name,
    Path: whole,
    LastModified: valueAt(file, "TimeLastModified") ?? null,
    Size: Number(toText(valueAt(file, "Length") ?? 0)),
    MediaType: mime.getType(name) ?? BYTES,
    IsFolder: false,
    ETag: valueAt(file, "ETag") ?? null,
    FileLocator: null,
  };
}
