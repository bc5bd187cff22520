// The template functions that workflows are put together with. Any other has a value only in a deployment.
import { isJsonObject, type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import { hasPlaceholder } from "../../definitions/stand-ins.ts";
import { valueOfText } from "../document.ts";

export const MAX_TEMPLATE_CHARACTERS = 32_000_000;

type TemplateFunction = (...args: Json[]) => Json | undefined;

/** These give readable text even where an argument is a stand-in. */
const JOINING = new Map<string, TemplateFunction>([
  ["concat", (...parts) => (parts.some(Array.isArray) ? parts.flat() : parts.map(text).join(""))],
  ["format", (pattern, ...args) => format(text(pattern), args)],
  ["resourceid", resourceId],
  ["subscriptionresourceid", resourceId],
  ["string", text],
  ["createobject", createObject],
  ["union", (...parts) => (parts.every(isJsonObject) ? parts.reduce(merge, {}) : undefined)],
]);

const EXACT = new Map<string, TemplateFunction>([
  ["tolower", (value) => text(value).toLowerCase()],
  ["toupper", (value) => text(value).toUpperCase()],
  ["trim", (value) => text(value).trim()],
  ["replace", (value, old, fresh) => replace(text(value), text(old), text(fresh))],
  ["split", (value, separator) => (typeof separator === "string" ? text(value).split(separator) : undefined)],
  ["uricomponent", (value) => encodeURIComponent(text(value).toWellFormed())],
  ["int", (value) => (/^-?\d{1,15}$/.test(text(value)) ? Number(text(value)) : undefined)],
  ["bool", (value) => /^(?:true|1)$/i.test(text(value))],
  ["not", (value) => value === false],
  ["and", (...values) => values.every((value) => value === true)],
  ["or", (...values) => values.includes(true)],
  ["equals", (one = null, other = null) => writeJson(one) === writeJson(other)],
  ["empty", (value) => ["", "[]", "{}"].includes(text(value))],
  ["json", (value) => valueOfText(text(value))],
  ["base64tostring", (value) => Buffer.from(text(value), "base64").toString()],
  ["createarray", (...items) => items],
]);

/** `values` has undefined, and `readable` a stand-in, for each argument that is not known. */
export function applyFunction(name: string, values: (Json | undefined)[], readable: Json[]): Json | undefined {
  if (name === "if") return typeof values[0] === "boolean" ? values[values[0] ? 1 : 2] : undefined;
  const isKnown = !readable.some((value) => hasPlaceholder(text(value)));
  return (JOINING.get(name) ?? (isKnown ? EXACT.get(name) : undefined))?.(...readable);
}

function text(value: Json | undefined): string {
  return typeof value === "string" ? value : value === undefined || value === null ? "" : writeJson(value);
}

function createObject(...args: Json[]): JsonObject {
  return Object.fromEntries(args.flatMap((key, index) => (index % 2 ? [] : [[text(key), args[index + 1] ?? null]])));
}

function merge(base: JsonObject, added: JsonObject): JsonObject {
  const members = Object.entries(added).map(([key, value]) => {
    const old = Object.hasOwn(base, key) ? base[key] : undefined;
    return [key, isJsonObject(old) && isJsonObject(value) ? merge(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(members) };
}

function format(pattern: string, args: Json[]): string | undefined {
  const texts = args.map(text);
  const longest = Math.max(0, ...texts.map(({ length }) => length));
  if (pattern.split("{").length * longest > MAX_TEMPLATE_CHARACTERS) return undefined;
  return pattern.replace(/\{\{|\}\}|\{(\d+)[^{}]*\}/g, (mark, index) =>
    index ? (texts[index] ?? mark) : mark.charAt(0),
  );
}

function replace(whole: string, old: string, fresh: string): string | undefined {
  const parts = whole.split(old);
  return old === "" || parts.length * fresh.length > MAX_TEMPLATE_CHARACTERS ? undefined : parts.join(fresh);
}

/** From the provider on, which is enough to name a connector or a child workflow. */
function resourceId(...args: Json[]): string | undefined {
  const parts = args.map(text);
  const typeAt = parts.findIndex((part) => /^\w+\.\w+\//.test(part));
  if (typeAt === -1) return undefined;
  const [provider, ...types] = (parts[typeAt] ?? "").split("/").filter(Boolean);
  return ["/providers", provider, ...types.flatMap((type, index) => [type, parts[typeAt + 1 + index]])].join("/");
}
