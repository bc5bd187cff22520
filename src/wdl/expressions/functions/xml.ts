import type { Document } from "@xmldom/xmldom";
import { isJsonObject, type Json } from "../../../core/json.ts";
import { checkTextLength } from "../limits.ts";
import type { ExpressionScope } from "../scope.ts";
import { envelopeBytes, toText } from "../values/text.ts";
import { decodeName, decodeValue, encodeName, encodeValue, parseXml, xmlEnvelope } from "../xml/document.ts";
import { jsonToXml } from "../xml/json.ts";
import { selectXml } from "../xml/xpath.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const xml: FunctionFamily = {
  "xml(value)": toXml,
  "xpath(xml, path)": xpath,
  "encodeXmlName(text)": (call) => encoded(call, encodeName),
  "decodeXmlName(name)": (call) => decodeName(call.string(0)),
  "encodeXmlValue(text)": (call) => encoded(call, encodeValue),
  "decodeXmlValue(text)": (call) => decodeValue(call.string(0)),
};

/** The last document that each scope parsed. Without this, `xpath(xml(…), …)` would parse the same text twice. */
const lastParsed = new WeakMap<ExpressionScope, { text: string; document: Document }>();

function documentOf(text: string, scope: ExpressionScope): Document {
  const last = lastParsed.get(scope);
  const document = last?.text === text ? last.document : parseXml(text);
  lastParsed.set(scope, { text, document });
  return document;
}

function toXml(call: Invocation): Json {
  const value = call.value(0);
  if (typeof value !== "string" && !isJsonObject(value)) throw call.wrongType(0, "a string or an object");
  const text = isJsonObject(value) && !envelopeBytes(value) ? jsonToXml(value) : toText(value);
  documentOf(text, call.scope);
  return xmlEnvelope(text);
}

function xpath(call: Invocation): Json {
  const value = call.value(0);
  if (!envelopeBytes(value)) throw call.invalid(0, "XML", "Convert it first with xml().");
  return selectXml(documentOf(toText(value), call.scope), call.string(1));
}

function encoded(call: Invocation, encode: (text: string) => string): string {
  const text = encode(call.string(0));
  checkTextLength(text.length);
  return text;
}
