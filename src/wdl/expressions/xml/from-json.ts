import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { spend, stepsIn } from "../budget.ts";
import { invalidValue } from "../error.ts";
import { toText } from "../values/text.ts";
import { encodeValue, toName } from "./escapes.ts";

type Member = [name: string, value: Json];

/** The reverse of `xmlToJson`. */
export function jsonToXml(object: JsonObject): string {
  const roots = Object.entries(object).filter(([name]) => !name.startsWith("?"));
  if (roots.length === 1 && !Array.isArray(roots[0]?.[1])) return Object.entries(object).map(node).join("");
  throw invalidValue(
    "XML has one root, so the object must have one property, and that no array.",
    'Wrap it, as in {"root": …}.',
  );
}

function node([name, value]: Member): string {
  // An array repeats its name for each item.
  spend(4 * stepsIn(name));
  if (Array.isArray(value))
    return value.map((item) => node([name, Array.isArray(item) ? { [name]: item } : item])).join("");
  if (name === "#text") return characters(value);
  if (name === "#cdata-section") return `<![CDATA[${plain(value).replaceAll("]]>", "]]]]><![CDATA[>")}]]>`;
  if (name.startsWith("?")) return instruction(toName(name.slice(1)), value);
  return element(toName(name), value);
}

function instruction(target: string, value: Json): string {
  return `<?${target}${isJsonObject(value) ? attributes(value) : ` ${characters(value)}`}?>`;
}

function element(name: string, value: Json): string {
  if (value === null) return `<${name} />`;
  if (!isJsonObject(value)) return `<${name}>${characters(value)}</${name}>`;
  const inside = Object.entries(value).filter((member) => !isAttribute(member));
  const start = `<${name}${attributes(value)}`;
  return inside.length === 0 ? `${start} />` : `${start}>${inside.map(node).join("")}</${name}>`;
}

function attributes(object: JsonObject): string {
  return Object.entries(object)
    .filter(isAttribute)
    .map(([name, value]) => ` ${toName(name.slice(1))}="${encodeValue(plain(value), /[&<>"]/g)}"`)
    .join("");
}

function isAttribute([name]: Member): boolean {
  return name.startsWith("@");
}

function characters(value: Json): string {
  return encodeValue(plain(value), /[&<>]/g);
}

function plain(value: Json): string {
  return typeof value === "boolean" ? String(value) : toText(value);
}
