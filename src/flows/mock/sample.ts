// Makes one value that fits a shape as well as its constraints allow. The same shape always gives the same value.
import { type Json, type JsonObject, setMember } from "../../core/json.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { typeName } from "../../wdl/expressions/values/types.ts";
import {
  type Demand,
  type Format,
  type Hop,
  inner,
  isWish,
  type Need,
  needOf,
  REASONS,
  type Shape,
  TYPES,
  type Type,
  typed,
} from "./constraints.ts";

/** Arrays that lie in one another share it. */
const MAX_ITEMS = 1_000;

/** `name` is the key that the value stands under. */
export function sampleOf(needs: Shape, name: string, room = MAX_ITEMS): Json {
  const shape = needs.toSorted((a, b) => REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason));
  const types = typesOf(shape);
  const [type = "string"] = types;
  if (type !== "string" && shape.some(isEncoded)) {
    return sampleOf(
      shape.map((need) => (isEncoded(need) ? inner(need) : need)),
      name,
      room,
    );
  }
  const wished = wishedValue(shape, types);
  if (wished !== undefined) return wished;
  if (type === "object") return shape.some(isXml) ? withRoot(objectOf(shape, room)) : objectOf(shape, room);
  if (type === "array") return itemsOf(shape, "item", name, room);
  if (type === "string") return stringOf(shape, name, room);
  const candidates = type === "boolean" ? [true, false] : [1, 2, 3];
  return candidates.find((value) => !shape.some((need) => bars(need, value))) ?? candidates[0] ?? null;
}

function isEncoded({ path: [hop] }: Need): boolean {
  return hop?.kind === "json" || hop?.kind === "document";
}

function isXml({ path, demand }: Need): boolean {
  return path.length === 0 && demand.kind === "type" && demand.format === "xml";
}

/** An object that is to become XML needs a root. */
function withRoot(object: JsonObject): JsonObject {
  return Object.keys(object).length > 0 ? object : { sample: "1" };
}

function objectOf(shape: Shape, room: number): JsonObject {
  const members = new Map<string, { name: string; own: Shape }>();
  for (const need of shape) {
    const [hop] = need.path;
    const name = hop?.kind === "member" ? hop.name : !hop && need.demand.kind === "contains" && need.demand.text;
    if (name === false) continue;
    const found = members.get(name.toLowerCase()) ?? { name, own: [] };
    if (hop) found.own.push(inner(need));
    members.set(name.toLowerCase(), found);
  }
  const object: JsonObject = {};
  for (const { name, own } of members.values()) {
    const value = sampleOf(own, name, room);
    // A schema that gives a type refuses null, but takes a member that is left out.
    const isTyped = own.some(({ reason, demand }) => reason === "schema" && demand.kind === "type");
    if (value !== null || !isTyped) setMember(object, name, value);
  }
  return object;
}

/** As few items, or pieces of a text, as meet the shape. */
function itemsOf(shape: Shape, kind: "item" | "piece", name: string, room: number): Json[] {
  const placed = shape.flatMap((need) => {
    const [hop] = need.path;
    return hop?.kind === kind ? [{ at: hop.at, need: inner(need) }] : [];
  });
  const own = kind === "item" ? shape.filter(({ path }) => path.length === 0).map(({ demand }) => demand) : [];
  const slots = [...new Set(placed.flatMap(({ at }) => (typeof at === "string" ? at : [])))];
  const counts = [
    ...placed.map(({ at }) => (typeof at === "number" ? Math.max(at + 1, -at) : 0)),
    ...own.map((demand) => (demand.kind === "size" ? demand.size : 0)),
  ];
  const length = Math.min(
    counts.reduce((a, b) => Math.max(a, b), slots.length || 1),
    room,
  );
  const items = Array.from({ length }, (_, index) => {
    const places = [index, index - length, slots[index]];
    const mine = placed.filter(({ at }) => at !== undefined && places.includes(at));
    const shared = placed.filter(({ at }) => at === undefined);
    const needs = [...mine, ...shared].map(({ need }) => need);
    return sampleOf(needs, name, Math.floor(room / length));
  });
  const sought = own.flatMap((demand) => (demand.kind === "contains" ? demand.text : []));
  return placed.some(({ need }) => need.path.length > 0) ? items : [...items, ...sought];
}

function stringOf(shape: Shape, name: string, room: number): string {
  const behind = (kinds: RegExp) => shape.filter(({ path: [hop] }) => hop && kinds.test(hop.kind)).map(inner);
  const [encoded, document] = [behind(/base64/), behind(/json|document/)];
  if (encoded.length > 0) return Buffer.from(toText(sampleOf(encoded, name, room))).toString("base64");
  if (document.length > 0) return JSON.stringify(sampleOf(document, name, room));
  const cut = shape.map(({ path }) => path[0]).find((hop) => hop?.kind === "piece");
  const text = textOf(
    shape.filter(({ path }) => path.length === 0).map(({ demand }) => demand),
    name,
  );
  return cut ? piecedText(shape, cut.separator, text, name, room) : text;
}

/** What is needed of the text's pieces by other separators goes to its last piece. */
function piecedText(shape: Shape, separator: string, whole: string, name: string, room: number): string {
  const isCut = ({ path: [hop] }: Need) => hop?.kind === "piece" && hop.separator === separator;
  const inPiece = (need: Need, at?: number): Need => ({
    ...need,
    path: [{ kind: "piece", separator, at }, ...need.path],
  });
  const rest = shape.filter((need) => need.path[0]?.kind === "piece" && !isCut(need));
  const text = needOf(typed(["string"]), "schema");
  const needs = [inPiece(text), ...shape.filter(isCut), ...rest.map((need) => inPiece(need, -1))];
  const pieces = itemsOf(needs, "piece", name, room).map((piece) => toText(piece).replaceAll(separator, ""));
  const isFormatted = shape.some((need) => need.path.length === 0 && (needsContent(need) || isWish(need)));
  return isFormatted && whole.split(separator).length >= pieces.length ? whole : pieces.join(separator);
}

const HOLDERS: Record<Hop["kind"], readonly Type[]> = {
  member: ["object"],
  item: ["array"],
  piece: ["string"],
  base64: ["string"],
  json: ["string"],
  document: ["object", "array", "string"],
};

/** The types that meet most of the shape, the likeliest first. */
export function typesOf(shape: Shape): readonly Type[] {
  return shape.map(typesFor).reduce((left, allowed) => {
    const both = left.length === TYPES.length ? allowed : left.filter((type) => allowed.includes(type));
    return both.length > 0 ? both : left;
  }, TYPES);
}

function typesFor({ path: [hop], demand }: Need): readonly Type[] {
  if (hop) return HOLDERS[hop.kind];
  if (demand.kind === "type") return demand.types;
  if (demand.kind === "contains") return /^[\w ]+$/.test(demand.text) ? ["string", "array", "object"] : ["string"];
  if ("text" in demand) return ["string"];
  const type = "value" in demand ? typeName(demand.value) : "null";
  return type === "null" ? TYPES : [type];
}

/** The first value that is asked for, fits the type, and is not barred by a need before it. */
export function wishedValue(shape: Shape, types: readonly Type[]): Json | undefined {
  for (const [index, need] of shape.entries()) {
    const value = need.path.length === 0 ? valueFor(need.demand, types) : undefined;
    if (value === undefined || shape.slice(0, index).some((earlier) => bars(earlier, value))) continue;
    if (need.reason === "soft-wish" && shape.some((other) => isFailedBy(value, other))) continue;
    if (need.reason !== "custom" || !shape.some(hasOwnText)) return value;
  }
  return undefined;
}

function valueFor(demand: Demand, types: readonly Type[]): Json | undefined {
  if (demand.kind === "empty") return types[0] === "array" ? [] : types[0] === "string" ? "" : null;
  if (demand.kind !== "equals") return undefined;
  const { value } = demand;
  const type = typeName(value);
  if (type === "null" || types.includes(type) || (type === "integer" && types.includes("float"))) return value;
  if (types[0] === "integer" && /^\d{1,9}$/.test(toText(value))) return Number(toText(value));
  return types[0] === "string" && type !== "object" && type !== "array" ? toText(value) : undefined;
}

export function bars({ path, demand, reason }: Need, value: Json): boolean {
  if (path.length > 0) return reason === "firm-wish" && isEmpty(value);
  if (demand.kind === "size" || "text" in demand) return isEmpty(value);
  return demand.kind === "differs" && (demand.value === null ? isEmpty(value) : areEqual(demand.value, value));
}

function isEmpty(value: Json): boolean {
  return value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

export function needsContent({ path, demand, reason }: Need): boolean {
  return reason === "use" && (path.length > 0 || demand.kind !== "type" || demand.format !== undefined);
}

/** Whether an expression would fail on the value. */
function isFailedBy(value: Json, need: Need): boolean {
  const { demand, reason } = need;
  if (value === null && (reason === "schema" || (demand.kind === "type" && demand.types.length <= 2))) return true;
  if (!needsContent(need)) return false;
  return isEmpty(value) || need.path.length > 0 || !suits(demand, toText(value));
}

function hasOwnText(need: Need): boolean {
  return need.reason !== "custom" && (needsContent(need) || "text" in need.demand);
}

const MAX_LENGTH = 10_000;

const SAMPLES: Record<Format, string> = {
  timestamp: "2026-01-05T09:00:00Z",
  "local-time": "2026-01-05T09:00:00",
  numeral: "1",
  truth: "true",
  uri: "https://contoso.example/sites/sample/sample.txt",
  email: "sam@contoso.example",
  guid: "00000000-0000-4000-8000-000000000001",
  zone: "UTC",
  xml: "<sample>1</sample>",
  "data-uri": "data:text/plain;base64,c2FtcGxl",
};

const BY_NAME: [RegExp, Format][] = [
  [/mail(?:address)?$|principalname$|^(?:from|to|upn)$/i, "email"],
  [/(?:ur[il]|link)$|^location$/i, "uri"],
  [/(?:date|time|timestamp|utc)$|^(?:created|modified)(?:on|at)?$/i, "timestamp"],
  [/(?:id|_value)$/i, "guid"],
];

/** Whether a text could stand where the demand is made. */
export function suits(demand: Demand, text: string): boolean {
  const format = demand.kind === "type" ? demand.format : undefined;
  if (format === "numeral") return !Number.isNaN(Number(text));
  return format === "timestamp" || format === "local-time" ? /^\d{4}-/.test(text) : true;
}

/** `name` is the key that the text stands under. */
export function textOf(demands: Demand[], name: string): string {
  const texts = (kind: Demand["kind"]) =>
    demands.flatMap((one) => (one.kind === kind && "text" in one ? one.text : []));
  const formats = demands.flatMap((demand) => (demand.kind === "type" && demand.format) || []);
  const asked = formats.includes("local-time") ? "local-time" : formats[0];
  const format = asked ?? BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  const plain = format ? SAMPLES[format] : `sample-${name.replace(/\W/g, "")}`;
  if (asked && asked !== "uri") return plain;
  const size = demands.reduce((most, demand) => Math.max(most, demand.kind === "size" ? demand.size : 0), 0);
  const padded = plain.padEnd(Math.min(size, MAX_LENGTH), "x");
  const text = texts("contains").reduce((all, part) => (all.includes(part) ? all : `${all}${part}sample`), padded);
  return `${texts("startsWith")[0] ?? ""}${text}${texts("endsWith")[0] ?? ""}`;
}
