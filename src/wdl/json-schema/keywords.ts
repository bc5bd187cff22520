// Ajv turns each keyword of a schema into code. This file patches the keywords, so that the code counts budget steps
// and does work proportional to the body. The generated code runs with a `Validation` as `this`.
import assert from "node:assert";
import type { Ajv, CodeKeywordDefinition, KeywordCxt } from "ajv";
import { _, _Code, type Code, Name } from "ajv/dist/compile/codegen/code.js";
import { Type } from "ajv/dist/compile/util.js";
import type { Json } from "../../core/json.ts";
import { type AjvDocument, MAX_VIOLATIONS } from "./validation.ts";

type Generate = CodeKeywordDefinition["code"];

/** These keywords fail if any part fails, so after a few violations the remaining parts need not be checked. */
const ALL_PARTS_KEYWORDS = [
  "items",
  "additionalItems",
  "unevaluatedItems",
  "required",
  "properties",
  "patternProperties",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
];
const KEY_LISTING_KEYWORDS = ["patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames"];
const TEXT_KEYWORDS = ["minLength", "maxLength", "format"];
/** These keywords look up every property name that they list, so their cost grows with the list. */
const NAME_LIST_KEYWORDS = ["required", "properties", "dependencies", "dependentRequired", "dependentSchemas"];
const STEPS = { subschema: 2, violation: 3 };

/** The variable in Ajv's generated code that counts the errors so far. */
const ERRORS = new Name("errors");

export function patchKeywords(ajv: Ajv, schema: AjvDocument): void {
  const change = (keywords: string[], generate: (cxt: KeywordCxt, original: () => void) => void) => {
    for (const keyword of keywords) {
      const definition = ajv.getKeyword(keyword);
      if (typeof definition !== "object" || !("code" in definition)) continue;
      const original: Generate = definition.code;
      definition.code = (cxt, type) => generate(cxt, () => original(cxt, type));
    }
  };
  const counting = (keywords: string[], steps: (cxt: KeywordCxt) => Code | number) =>
    change(keywords, (cxt, original) => {
      spend(cxt, steps(cxt));
      original();
    });

  change(["enum"], (cxt) => oneOfValues(cxt, schema, schema.exact(cxt.parentSchema, "enum") as Json[]));
  change(["const"], (cxt) => oneOfValues(cxt, schema, [schema.exact(cxt.parentSchema, "const")]));
  change(["uniqueItems"], uniqueItems);
  change(["$ref", "$dynamicRef", "$recursiveRef"], reference);
  change(["contains"], contains);
  change(KEY_LISTING_KEYWORDS, listKeys);
  change(["minProperties"], (cxt) => cxt.fail(_`this.keysOf(${cxt.data}).length < ${cxt.schemaCode}`));
  change(["maxProperties"], (cxt) => cxt.fail(_`this.keysOf(${cxt.data}).length > ${cxt.schemaCode}`));
  change(ALL_PARTS_KEYWORDS, stopAfterFewViolations);
  change(Object.keys(ajv.RULES.all), countSubschemas);
  counting(NAME_LIST_KEYWORDS, (cxt) => Object.keys(cxt.schema).length >> 1);
  counting(TEXT_KEYWORDS, ({ data }) => _`(${data}.length || 0) >> 2`);
}

function spend({ gen }: KeywordCxt, steps: Code | number): void {
  gen.code(_`this.meter.spend(${steps})`);
}

function countSubschemas(cxt: KeywordCxt, original: () => void): void {
  const subschema = cxt.subschema.bind(cxt);
  cxt.subschema = (part, valid) => {
    spend(cxt, STEPS.subschema);
    // To build an error's path, Ajv would escape a property's name again for every value beneath it, which is slow for
    // a long name. Declaring the name a number skips the escaping.
    return subschema(part.dataProp instanceof Name ? { ...part, dataPropType: Type.Num } : part, valid);
  };
  const error = cxt.error.bind(cxt);
  cxt.error = (...details) => {
    spend(cxt, STEPS.violation);
    error(...details);
  };
  original();
}

function stopAfterFewViolations(cxt: KeywordCxt, original: () => void): void {
  const { gen, it } = cxt;
  // Inside `anyOf` and the like, one violation is enough to rule an alternative out.
  const enough = gen.const("enough", _`${ERRORS} + ${it.compositeRule ? 1 : MAX_VIOLATIONS}`);
  const untilEnough =
    <Arguments extends unknown[], Result>(generate: (...given: Arguments) => Result) =>
    (...given: Arguments) => {
      gen.if(_`${ERRORS} < ${enough}`);
      const result = generate.apply(cxt, given);
      gen.endIf();
      return result;
    };
  cxt.subschema = untilEnough(cxt.subschema);
  cxt.error = untilEnough(cxt.error);
  original();
}

/** Items that do not match `contains` are no violations, so their errors are dropped. */
function contains(cxt: KeywordCxt, original: () => void): void {
  const subschema = cxt.subschema.bind(cxt);
  cxt.subschema = (part, valid) => {
    const result = subschema(part, valid);
    cxt.reset();
    return result;
  };
  original();
}

function listKeys({ gen }: KeywordCxt, original: () => void): void {
  gen.forIn = (name, object, body) => gen.forOf(name, _`this.keysOf(${object})`, body);
  original();
}

function oneOfValues(cxt: KeywordCxt, schema: AjvDocument, values: Json[]): void {
  if (values.length === 0) throw new Error("enum must have non-empty array");
  const { gen, data, it } = cxt;
  const fingerprints = gen.scopeValue("obj", { ref: new Set(values.map((value) => schema.fingerprint(value))) });
  cxt.pass(_`this.isAmong(${fingerprints}, ${data}, ${it.parentData}, ${it.parentDataProperty})`);
}

function uniqueItems(cxt: KeywordCxt): void {
  if (!cxt.schema) return;
  const pair = cxt.gen.const("pair", _`this.equalItems(${cxt.data})`);
  cxt.setParams({ j: _`${pair}[0]`, i: _`${pair}[1]` });
  cxt.fail(pair);
}

/** Where Ajv writes `validate.call(this, data, context)`, this writes `this.follow(validate, data, context)`. */
function reference(cxt: KeywordCxt, original: () => void): void {
  const result = cxt.result.bind(cxt);
  cxt.result = (call, onSuccess, onFailure) => {
    const pieces = call instanceof _Code ? call._items : [];
    const callAt = pieces.indexOf(".call(");
    assert(String(pieces[callAt + 1]) === "this", "Ajv has changed how it calls a schema.");
    result(new _Code(["this.follow(", ...pieces.toSpliced(callAt, 2)]), onSuccess, onFailure);
  };
  original();
}
