// The Azure Resource Manager (ARM) template functions that are commonly used to build a workflow's definition. Any
// other function gets a readable placeholder as its value, since only a real deployment could evaluate it.

import { isJsonObject, type Json, type JsonObject, member, writeJson } from "../../core/json.ts";
import { plainText } from "../definitions/values.ts";
import { tryParseJson } from "./json-document.ts";

type TemplateFunction = (...args: Json[]) => Json | undefined;

export const MAX_TEMPLATE_CHARACTERS = 32_000_000;

/**
 * Functions that only combine their arguments, so that the result still makes sense if an argument is a placeholder.
 */
const PLACEHOLDER_SAFE_FUNCTIONS = new Map<string, TemplateFunction>([
  ["concat", (...parts) => (parts.some(Array.isArray) ? parts.flat() : parts.map(plainText).join(""))],
  ["format", (pattern, ...args) => format(plainText(pattern), args)],
  ["resourceid", resourceId],
  ["subscriptionresourceid", resourceId],
  ["string", plainText],
  ["createobject", createObject],
  ["union", (...parts) => (parts.every(isJsonObject) ? parts.reduce(merge, {}) : undefined)],
]);

const EXACT_FUNCTIONS = new Map<string, TemplateFunction>([
  ["tolower", (value) => plainText(value).toLowerCase()],
  ["toupper", (value) => plainText(value).toUpperCase()],
  ["trim", (value) => plainText(value).trim()],
  ["replace", (value, old, replacement) => replace(plainText(value), plainText(old), plainText(replacement))],
  ["split", (value, separator) => (typeof separator === "string" ? plainText(value).split(separator) : undefined)],
  ["uricomponent", (value) => encodeURIComponent(plainText(value).toWellFormed())],
  ["int", (value) => (/^-?\d{1,15}$/.test(plainText(value)) ? Number(plainText(value)) : undefined)],
  ["bool", (value) => /^(?:true|1)$/i.test(plainText(value))],
  ["not", (value) => value === false],
  ["and", (...values) => values.every((value) => value === true)],
  ["or", (...values) => values.includes(true)],
  ["equals", (one = null, other = null) => writeJson(one) === writeJson(other)],
  ["empty", (value) => ["", "[]", "{}"].includes(plainText(value))],
  ["json", (value) => tryParseJson(plainText(value))],
  ["base64tostring", (value) => Buffer.from(plainText(value), "base64").toString()],
  ["createarray", (...items) => items],
]);

const PLACEHOLDER = /\[[a-z][\w.]*\(.{0,200}\]/i;

/**
 * Both arrays hold the arguments. For one that only a deployment knows, `values` has undefined and `withPlaceholders`
 * has a placeholder. Returns undefined if the result is unknown.
 */
export function applyFunction(name: string, values: (Json | undefined)[], withPlaceholders: Json[]): Json | undefined {
  if (name === "if") return typeof values[0] === "boolean" ? values[values[0] ? 1 : 2] : undefined;
  const isKnown = !withPlaceholders.some((value) => hasPlaceholder(plainText(value)));
  return (PLACEHOLDER_SAFE_FUNCTIONS.get(name) ?? (isKnown ? EXACT_FUNCTIONS.get(name) : undefined))?.(
    ...withPlaceholders,
  );
}

/**
 * The text that stands for an ARM expression of unknown value, such as `[parameters(siteUrl)]`. It has no quote and no
 * `@`, so it cannot break a string in a flow's expression.
 */
export function placeholderFor(source: string): string {
  const plain = source.replace(/['@]/g, "").replace(/\s+/g, " ").replaceAll(" (", "(").trim();
  return `[${plain.length > 160 ? `${plain.slice(0, 160)}…` : plain}]`;
}

export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

function createObject(...args: Json[]): JsonObject {
  return Object.fromEntries(
    args.flatMap((key, index) => (index % 2 ? [] : [[plainText(key), args[index + 1] ?? null]])),
  );
}

function merge(base: JsonObject, added: JsonObject): JsonObject {
  const members = Object.entries(added).map(([key, value]) => {
    const old = member(base, key);
    return [key, isJsonObject(old) && isJsonObject(value) ? merge(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(members) };
}

function format(pattern: string, args: Json[]): string | undefined {
  const texts = args.map(plainText);
  const longest = Math.max(0, ...texts.map(({ length }) => length));
  if (pattern.split("{").length * longest > MAX_TEMPLATE_CHARACTERS) return undefined;
  return pattern.replace(/\{\{|\}\}|\{(\d+)[^{}]*\}/g, (mark, index) =>
    index ? (texts[index] ?? mark) : mark.charAt(0),
  );
}

function replace(whole: string, old: string, replacement: string): string | undefined {
  const parts = whole.split(old);
  return old === "" || parts.length * replacement.length > MAX_TEMPLATE_CHARACTERS
    ? undefined
    : parts.join(replacement);
}

/** The resource id from `/providers` on, which is enough to name a connector or a child workflow. */
function resourceId(...args: Json[]): string | undefined {
  const parts = args.map(plainText);
  const typeAt = parts.findIndex((part) => /^\w+\.\w+\//.test(part));
  if (typeAt === -1) return undefined;
  const [provider, ...types] = (parts[typeAt] ?? "").split("/").filter(Boolean);
  return ["/providers", provider, ...types.flatMap((type, index) => [type, parts[typeAt + 1 + index]])].join("/");
}
