// The workflows of an Azure Resource Manager (ARM) template, as they would be deployed with the template's default
// values.
import { isJsonObject, type Json, type JsonObject, writeJson } from "../../core/json.ts";
import { MAX_JSON_DEPTH } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { JsonPath } from "../definitions/model.ts";
import { templatesIn } from "../definitions/templates.ts";
import { objectAt, textAt, valueAt } from "../definitions/values.ts";
import { ExpressionError, undefinedOn } from "../expressions/error.ts";
import { type Expression, ExpressionParser, type FunctionCall } from "../expressions/parser.ts";
import { applyFunction, hasPlaceholder, MAX_TEMPLATE_CHARACTERS, placeholderFor } from "./arm-functions.ts";

interface ArmResource {
  resource: JsonObject;
  path: JsonPath;
}

/**
 * The characters that evaluating a template has produced, and its current depth of recursion, nested deployments
 * included. Both are limited, since variables that each repeat the previous one twice would fill the memory.
 */
interface EvaluationCost {
  characters: number;
  depth: number;
}

/** The parameter values that an outer template passes to a nested one. */
type PassedParameters = (name: string) => Json | undefined;

export function workflowsIn(
  template: JsonObject,
  path: JsonPath,
  evaluator = new ArmEvaluator(template),
): ArmResource[] {
  return resourcesOf(template, path).flatMap(({ resource, path }) => {
    if (isWorkflow(resource)) return [{ resource: objectAt(evaluator.resolve(resource)), path }];
    // Microsoft Sentinel's solutions and template specs keep a nested template under `mainTemplate`.
    const key = ["template", "mainTemplate"].find((key) => valueAt(resource, "properties", key) !== undefined);
    if (key === undefined) return workflowsIn(resource, path, evaluator);
    // Unless a nested template has its own scope, the outer template evaluates it first. That turns the nested
    // template's escaped `[[…]` into expressions `[…]`.
    const written = valueAt(resource, "properties", key) ?? null;
    const isAsWritten = key === "template" && isJsonObject(written) && hasOwnScope(resource, template);
    const nested = objectAt(isAsWritten ? written : evaluator.resolve(written));
    const parameters = objectAt(resource, "properties", "parameters");
    return workflowsIn(nested, [...path, "properties", key], evaluator.nested(nested, parameters));
  });
}

/**
 * A resource without a definition does not count: it refers to an existing workflow, or only sets its state or tags.
 */
function isWorkflow(resource: JsonObject): boolean {
  const isOfType = textAt(resource, "type")?.toLowerCase() === "microsoft.logic/workflows";
  const properties = valueAt(resource, "properties");
  return isOfType && (typeof properties === "string" || valueAt(properties, "definition") !== undefined);
}

/** `resources` is a list or, from language version 2.0 on, an object with symbolic names. */
function resourcesOf(owner: JsonObject, path: JsonPath): ArmResource[] {
  const all = valueAt(owner, "resources");
  const members: [string | number, Json][] = Array.isArray(all) ? [...all.entries()] : Object.entries(objectAt(all));
  return members.flatMap(([key, resource]) =>
    isJsonObject(resource) ? [{ resource, path: [...path, "resources", key] }] : [],
  );
}

function hasOwnScope(deployment: JsonObject, template: JsonObject): boolean {
  const scope = textAt(deployment, "properties", "expressionEvaluationOptions", "scope")?.toLowerCase();
  return scope === undefined ? textAt(template, "languageVersion") === "2.0" : scope === "inner";
}

class ArmEvaluator {
  readonly #template: JsonObject;
  readonly #passed: PassedParameters;
  readonly #cost: EvaluationCost;
  /** The parameters and variables being evaluated, so that one which refers to itself does not loop forever. */
  readonly #inProgress = new Set<string>();

  constructor(
    template: JsonObject,
    passed: PassedParameters = () => undefined,
    cost: EvaluationCost = { characters: 0, depth: 0 },
  ) {
    this.#template = template;
    this.#passed = passed;
    this.#cost = cost;
  }

  nested(template: JsonObject, parameters: JsonObject): ArmEvaluator {
    const passed = (name: string) => {
      if (valueAt(parameters, name) === undefined) return undefined;
      return this.resolve(valueAt(parameters, name, "value") ?? placeholderFor(`parameters('${name}')`));
    };
    return new ArmEvaluator(template, passed, this.#cost);
  }

  resolve(value: Json): Json {
    return this.#withinLimits(() => {
      if (typeof value === "string") return this.#resolveText(value);
      if (Array.isArray(value)) return value.map((item) => this.resolve(item));
      if (!isJsonObject(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.#key(key), this.resolve(item)]));
    });
  }

  #key(key: string): string {
    const resolved = this.#resolveText(key);
    return typeof resolved === "string" ? resolved : writeJson(resolved);
  }

  #resolveText(text: string): Json {
    if (!text.startsWith("[") || !text.endsWith("]")) return text;
    if (text.startsWith("[[")) return text.slice(1);
    const source = text.slice(1, -1);
    const expression = parse(source);
    if (expression === undefined && !/^\s*[\w.]+\s*\(/.test(source)) return text;
    const value = expression && this.#evaluate(expression);
    return value === undefined || isBrokenByPlaceholder(value) ? placeholderFor(source) : value;
  }

  /** Undefined for a value that only a real deployment knows. */
  #evaluate(expression: Expression): Json | undefined {
    if (expression.kind === "literal") return expression.value;
    return this.#withinLimits(() => {
      if (expression.kind === "call") return this.#call(expression);
      const keys = expression.accessors.map(({ key }) => this.#evaluate(key));
      return keys.reduce(memberOf, this.#evaluate(expression.root));
    });
  }

  #call({ name, args }: FunctionCall): Json | undefined {
    const values = args.map((arg) => this.#evaluate(arg));
    const section = name.toLowerCase();
    if (section === "parameters" || section === "variables") return this.#lookUp(section, values[0]);
    return applyFunction(
      section,
      values,
      args.map((arg, index) => (values[index] === undefined ? placeholderFor(arg.source) : values[index])),
    );
  }

  #lookUp(section: "parameters" | "variables", name: Json | undefined): Json | undefined {
    if (typeof name !== "string" || this.#inProgress.has(`${section}/${name}`)) return undefined;
    const passed = section === "parameters" ? this.#passed(name) : undefined;
    if (passed !== undefined) return passed;
    const declared = valueAt(this.#template, section, name);
    const written = section === "variables" ? declared : defaultOf(declared);
    this.#inProgress.add(`${section}/${name}`);
    const value = written === undefined ? undefined : this.resolve(written);
    this.#inProgress.delete(`${section}/${name}`);
    return value;
  }

  #withinLimits<Value extends Json | undefined>(work: () => Value): Value {
    if (++this.#cost.depth > 2 * MAX_JSON_DEPTH) throw templateTooLarge();
    const value = work();
    this.#cost.depth--;
    this.#cost.characters += typeof value === "string" ? value.length + 16 : 16;
    if (this.#cost.characters > MAX_TEMPLATE_CHARACTERS) throw templateTooLarge();
    return value;
  }
}

/**
 * A parameter's default value. Undefined for an empty default, which is meant to be filled in, and for a secure one,
 * which must not appear in a report.
 */
function defaultOf(parameter: Json | undefined): Json | undefined {
  const value = valueAt(parameter, "defaultValue");
  return value === "" || /^secure/i.test(textAt(parameter, "type") ?? "") ? undefined : value;
}

/** ARM expressions have the grammar of a flow's expressions, except that they write `true()` for `true`. */
function parse(source: string): Expression | undefined {
  const text = source.replace(/('[^']*')|\b(true|false|null)\(\s*\)/gi, "$1$2");
  return undefinedOn(ExpressionError, () => new ExpressionParser(text, 0).toEnd());
}

function memberOf(owner: Json | undefined, key: Json | undefined): Json | undefined {
  if (Array.isArray(owner)) return typeof key === "number" ? owner[key] : undefined;
  return typeof key === "string" ? valueAt(owner, key) : undefined;
}

/**
 * Whether a placeholder stands outside a string in a flow's expression, which then does not parse: `@add(1,
 * [parameters(n)])`.
 */
function isBrokenByPlaceholder(value: Json): boolean {
  return typeof value === "string" && hasPlaceholder(value) && templatesIn(value).some(({ error }) => error);
}

function templateTooLarge(): Problem {
  return new Problem({
    code: "too-large",
    problem: "The template's expressions grow too large or nest too deep to be worked out.",
    mend: "Check the workflow's code view in place of the template.",
  });
}
