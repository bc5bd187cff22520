import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { spend, stepsIn } from "../budget.ts";
import { invalidValue } from "../error.ts";
import { toText } from "../values/text.ts";
import { encodeValue, toName } from "./escapes.ts";

type JsonMember = [name: string, value: Json];

/** The reverse of `xmlToJson`. */
export function jsonToXml(object: JsonObject): string {
  const roots = Object.entries(object).filter(([name]) => !name.startsWith("?"));
  if (roots.length === 1 && !Array.isArray(roots[0]?.[1])) return Object.entries(object).map(writeNode).join("");
  throw invalidValue(
    "XML has one root, so the object must have one property, and that no array.",
    'Wrap it, as in {"root": …}.',
  );
}

function writeNode([name, value]: JsonMember): string {
  // An array repeats its name for each item.
  spend(4 * stepsIn(name));
  if (Array.isArray(value))
    return value.map((item) => writeNode([name, Array.isArray(item) ? { [name]: item } : item])).join("");
  if (name === "#text") return writeCharacters(value);
  if (name === "#cdata-section") return `<![CDATA[${scalarText(value).replaceAll("]]>", "]]]]><![CDATA[>")}]]>`;
  if (name.startsWith("?")) return writeInstruction(toName(name.slice(1)), value);
  return writeElement(toName(name), value);
}

function writeInstruction(target: string, value: Json): string {
  return `<?${target}${isJsonObject(value) ? writeAttributes(value) : ` ${writeCharacters(value)}`}?>`;
}

function writeElement(name: string, value: Json): string {
  if (value === null) return `<${name} />`;
  if (!isJsonObject(value)) return `<${name}>${writeCharacters(value)}</${name}>`;
  const inside = Object.entries(value).filter((member) => !isAttribute(member));
  const start = `<${name}${writeAttributes(value)}`;
  return inside.length === 0 ? `${start} />` : `${start}>${inside.map(writeNode).join("")}</${name}>`;
}

function writeAttributes(object: JsonObject): string {
  return Object.entries(object)
    .filter(isAttribute)
    .map(([name, value]) => ` ${toName(name.slice(1))}="${encodeValue(scalarText(value), /[&<>"]/g)}"`)
    .join("");
}

function isAttribute([name]: JsonMember): boolean {
  return name.startsWith("@");
}

function writeCharacters(value: Json): string {
  return encodeValue(scalarText(value), /[&<>]/g);
}

function scalarText(value: Json): string {
  return typeof value === "boolean" ? String(value) : toText(value);
}
