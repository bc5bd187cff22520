import { GUID } from "../../core/guid.ts";
import { ExactNumber, type Json } from "../../core/json.ts";
import { excerpt } from "../expressions/syntax/quote.ts";
import { readDecimal, writeDecimal } from "../rows/decimal.ts";
import { readInstant } from "../rows/instant.ts";
import { notSupported } from "./errors.ts";
import type { FilterScanner } from "./scanner.ts";
import type { FilterLiteral, Operand } from "./tree.ts";

const BARE_GUID = new RegExp(`${GUID.source}(?!\\w)`, "iy");
const TIME = /\d{4}-\d[\w:.+-]*/y;
const NUMBER = /[+-]?\d[\w.+-]*/y;
const STRING = /'(?:[^']|'')*'(?!')/y;
const NAME = /[\p{L}_][\p{L}\d_.@]*(?:\/[\p{L}_][\p{L}\d_.@]*)*/uy;
const CONSTANTS = new Map([
  ["null", null],
  ["true", true],
  ["false", false],
]);

export function readOperand(scanner: FilterScanner): Operand {
  const start = scanner.at;
  const literal = (kind: FilterLiteral["kind"], value: Json): FilterLiteral => ({
    kind,
    value,
    ...scanner.spanFrom(start),
  });

  const guid = scanner.match(BARE_GUID);
  if (guid) return literal("guid", guid);

  const time = scanner.match(TIME);
  if (time) {
    if (readInstant(time) === undefined) throw scanner.expected("a time such as 2030-12-31T23:59:00Z", start);
    return literal("time", time);
  }

  const number = scanner.match(NUMBER);
  if (number) {
    const decimal = readDecimal(number);
    if (!decimal) throw scanner.expected("a number or a GUID", start);
    return literal("number", new ExactNumber(writeDecimal(decimal)));
  }

  const string = scanner.match(STRING);
  if (string) return literal("string", string.slice(1, -1).replaceAll("''", "'"));
  if (scanner.peek(/'/y)) throw scanner.expected("this string to have a closing quote");

  const name = scanner.match(NAME);
  if (!name) throw scanner.expected("a column or a value");
  const constant = CONSTANTS.get(name.toLowerCase());
  if (constant !== undefined) return literal(constant === null ? "null" : "boolean", constant);

  const span = scanner.spanFrom(start);
  if (scanner.peek(/\(/y)) throw notSupported(start, `${excerpt(span.source.replace(/.*\/(?=a(?:ny|ll)$)/, ""))}()`);
  if (/^(?:datetime|datetimeoffset|guid|duration|binary)$/i.test(name) && scanner.peek(/'/y)) {
    throw notSupported(start, `${span.source}'…'`, "Write a time or a GUID bare, with no prefix and no quotes.");
  }
  return { kind: "column", name, ...span };
}
