// What an expression reads from a run, and which of a trigger's fields have a known meaning.
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { DATAVERSE, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { compileExpression } from "../../../wdl/expressions/compile.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";

const READS_RUN = /^(?:action|body$|outputs$|result$|item|iteration|variables$|formData|multipart|agent)/i;
const VARIES_BETWEEN_RUNS =
  /^(?:trigger|parameters$|appsetting$|workflow$|listCallbackUrl$|utcNow$|get\w+Time$|guid$|rand$)/i;

/**
 * For each function that reads a step's result, where in that result it starts: `body('A')` is
 * `actions('A').outputs.body`.
 */
const PATH_PREFIXES = new Map([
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

const ACTOR_FIELD = /^(?:_modified(?:onbehalf)?by_value|Editor\b|LastModifiedById$|RunAsSystemUserId$)/i;
const DATAVERSE_USER_LOOKUP =
  /^((?:modified|created)(?:onbehalf)?by|ownerid|owning(?:user|team|businessunit))(?:$|\/)/i;
const SHAREPOINT_PERSON_LABEL = /^_?(modified|created)(?: |_x0020_)?by(?:_value)?(?:$|\/)/i;
const OUTSIDE_BODY = /^outputs\/(?!(?:body|headers|statusCode|queries)\b)(.+)/is;

/**
 * Which step's result the expression reads, and at what path. Undefined unless the expression is such a read with
 * literal keys.
 */
export function outputReadOf(expression: Expression | undefined): OutputRead | undefined {
  if (expression?.kind !== "path") return undefined;
  const prefix = PATH_PREFIXES.get(expression.root.name.toLowerCase());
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
  if (!expression || readsRun(expression) || callsFunction(expression, VARIES_BETWEEN_RUNS)) return undefined;
  try {
    return compileExpression(expression, "event")({ triggerOutputs: {}, now: () => 0n });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** Replaces each outermost part of the expression for which `replacement` returns a value. */
export function replaceParts(
  expression: Expression,
  replacement: (part: Expression) => Expression | undefined,
): Expression {
  const replaced = replacement(expression);
  if (replaced || expression.kind !== "call") return replaced ?? expression;
  return { ...expression, args: expression.args.map((argument) => replaceParts(argument, replacement)) };
}

/** Whether the field names the user who made the change. */
export function isActor(field: string): boolean {
  return ACTOR_FIELD.test(field);
}

/**
 * If the expression reads a field that a Dataverse or SharePoint trigger never has, returns the body field that the
 * author probably meant.
 */
export function fieldMeantBy({ action, path, field }: OutputRead, connector: string): string | undefined {
  if (action !== undefined) return undefined;
  if (field === undefined) return OUTSIDE_BODY.exec(path)?.[1];
  if (/^body\/./.test(field)) return field.slice("body/".length);
  if (connector === DATAVERSE) return lookupMeantBy(field);
  const person = connector === SHAREPOINT ? SHAREPOINT_PERSON_LABEL.exec(field)?.[1] : undefined;
  return person && (person.toLowerCase() === "modified" ? "Editor/Email" : "Author/Email");
}

export function lookupMeantBy(field: string): string | undefined {
  const lookup = DATAVERSE_USER_LOOKUP.exec(field)?.[1];
  return lookup && `_${lookup.toLowerCase()}_value`;
}
