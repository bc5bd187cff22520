// Makes one value of a shape. The same shape always gives the same value.
import { type Json, type JsonObject, setMember } from "../../core/json.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { bars, needsContent, typesOf, wishedValue } from "./choices.ts";
import { inner, isWish, type Need, needOf, REASONS, type Shape, typed } from "./needs.ts";
import { textOf } from "./texts.ts";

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
