// What an expression reads from a run, and which of a trigger's fields have a known meaning.
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { DATAVERSE, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { compileExpression } from "../../../wdl/expressions/compile.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";

const READS_RUN = /^(?:action|body$|outputs$|result$|item|iteration|variables$|formData|multipart|agent)/i;
const VARIES = /^(?:trigger|parameters$|appsetting$|workflow$|listCallbackUrl$|utcNow$|get\w+Time$|guid$|rand$)/i;

/** For each function that reads a step's result, the start of the path that the function implies. */
const PREFIXES = new Map([
  ["trigger", ""],
  ["triggeroutputs", "outputs/"],
  ["triggerbody", "outputs/body/"],
  ["actions", ""],
  ["outputs", "outputs/"],
  ["body", "outputs/body/"],
]);

interface OutputRead {
  /** The action that is read. Undefined for the trigger. */
  action: string | undefined;
  /** The path from the step's result, as in `outputs/body/Status/Value`. */
  path: string;
  /** The path from the body, as in `Status/Value`. Undefined for the whole body, and for anything outside the body. */
  field: string | undefined;
}

const ACTOR = /^(?:_modified(?:onbehalf)?by_value|Editor\b|LastModifiedById$|RunAsSystemUserId$)/i;
const LOOKUPS = /^((?:modified|created)(?:onbehalf)?by|ownerid|owning(?:user|team|businessunit))(?:$|\/)/i;
const PEOPLE = /^_?(modified|created)(?: |_x0020_)?by(?:_value)?(?:$|\/)/i;
const OUTSIDE_BODY = /^outputs\/(?!(?:body|headers|statusCode|queries)\b)(.+)/is;

/** Undefined unless the expression is a fixed path into the trigger's or an action's result. */
export function readOf(expression: Expression | undefined): OutputRead | undefined {
  if (expression?.kind !== "path") return undefined;
  const prefix = PREFIXES.get(expression.root.name.toLowerCase());
  const keys = expression.accessors.map(({ key }) => literalText(key));
  if (prefix === undefined || keys.includes(undefined)) return undefined;
  const path = prefix + keys.join("/");
  return { action: literalText(expression.root.args[0]), path, field: /^outputs\/body\/(.+)/is.exec(path)?.[1] };
}

/** Whether the expression reads an action's result, a variable or a loop's item. */
export function readsRun(expression: Expression): boolean {
  return callsFunction(expression, READS_RUN);
}

export function callsFunction(expression: Expression, names: RegExp): boolean {
  return nodesOf(expression).some((node) => node.kind === "call" && names.test(node.name));
}

/** The expression's value. Undefined if the value may differ between runs, or if the expression fails. */
export function constantOf(expression: Expression | undefined): Json | undefined {
  if (!expression || readsRun(expression) || callsFunction(expression, VARIES)) return undefined;
  try {
    return compileExpression(expression, "event")({ triggerOutputs: {}, now: () => 0n });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** Replaces each outermost part of the expression for which `replacement` returns a value. */
export function replacing(
  expression: Expression,
  replacement: (part: Expression) => Expression | undefined,
): Expression {
  const replaced = replacement(expression);
  if (replaced || expression.kind !== "call") return replaced ?? expression;
  return { ...expression, args: expression.args.map((argument) => replacing(argument, replacement)) };
}

/** Whether the field names the user who made the change. */
export function isActor(field: string): boolean {
  return ACTOR.test(field);
}

/** If the read names a field that a row trigger never has, the field of the body that the author probably meant. */
export function fieldMeantBy({ action, path, field }: OutputRead, connector: string): string | undefined {
  if (action !== undefined) return undefined;
  if (field === undefined) return OUTSIDE_BODY.exec(path)?.[1];
  if (/^body\/./.test(field)) return field.slice("body/".length);
  if (connector === DATAVERSE) return lookupMeantBy(field);
  const person = connector === SHAREPOINT ? PEOPLE.exec(field)?.[1] : undefined;
  return person && (person.toLowerCase() === "modified" ? "Editor/Email" : "Author/Email");
}

export function lookupMeantBy(field: string): string | undefined {
  const lookup = LOOKUPS.exec(field)?.[1];
  return lookup && `_${lookup.toLowerCase()}_value`;
}
