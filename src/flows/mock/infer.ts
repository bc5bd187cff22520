// Infers the shape of every value that enters a run, from the flow's schemas and from the way the flow uses the value.
import { isJsonObject, type Json, member } from "../../core/json.ts";
import { conditionsOf } from "../../wdl/connectors/triggers.ts";
import { countAt } from "../../wdl/definitions/behaviour.ts";
import { conditionOf } from "../../wdl/definitions/conditions.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { nodesOf, templatesOf } from "../../wdl/definitions/templates.ts";
import { listAt, objectAt, textAt, valueAt } from "../../wdl/definitions/values.ts";
import { variableNamed, variableWrittenBy } from "../../wdl/definitions/variables.ts";
import type { Expression } from "../../wdl/expressions/syntax/tree.ts";
import { constantOf } from "./constants.ts";
import {
  ANYTHING,
  type Demand,
  type Format,
  named,
  needOf,
  type Reason,
  type Shape,
  TYPES,
  typed,
  under,
} from "./constraints.ts";
import { claimsOf, LOCAL_TIME, NUMBER, TIMESTAMP, truly, ZONE } from "./functions.ts";
import { turnsIn } from "./main-path.ts";
import { type Spot, Tracer } from "./tracer.ts";

export type Shapes = Pick<Tracer, "outputs" | "parameters">;

const ARRAY = typed(["array"]);
const INTEGER = typed(["integer"]);

/** What an action of a type asks of the value under these keys. */
const ASKED: [type: RegExp, keys: string, demand: Demand][] = [
  [/Foreach/, "foreach", ARRAY],
  [/Query|Select|Join|Table/, "inputs.from", ARRAY],
  [/Switch/, "expression", typed(["string", "integer"])],
  [/Wait/, "inputs.interval.count", INTEGER],
  [/Wait/, "inputs.until.timestamp", TIMESTAMP],
  [/Until/, "limit.count", INTEGER],
  [/crementVariable/, "inputs.value", NUMBER],
  [/Expression/, "inputs.baseTime", LOCAL_TIME],
  [/Expression/, "inputs.interval", INTEGER],
  [/Expression/, "inputs.sourceTimeZone", ZONE],
  [/Expression/, "inputs.destinationTimeZone", ZONE],
  [/Http/, "inputs.uri", typed(["string"], "uri")],
  [/Response/, "inputs.statusCode", INTEGER],
  [/Response/, "inputs.statusCode", { kind: "equals", value: 200 }],
];

/** `flows` are a flow and its child flows, all fit to run. */
export function inferShapes(flows: Flow[]): Shapes {
  const tracer = new Tracer(flows);
  for (const flow of flows) {
    for (const step of [...flow.triggers, ...flow.allActions]) {
      traceSchema(tracer, { flow, step });
      traceInputs(tracer, { flow, step });
      traceExpressions(tracer, { flow, step });
    }
  }
  for (const flow of flows) traceWishes(tracer, flow);
  return tracer;
}

export function declaredAs(type: string | undefined): Demand {
  const written = type?.toLowerCase().replace("secure", "") ?? "";
  const types = TYPES.filter((one) => written !== "" && one.startsWith(written));
  return types.length > 0 ? typed(types) : ANYTHING;
}

function traceSchema(tracer: Tracer, { flow, step }: Spot): void {
  if (step.type !== "ParseJson" && step.type !== "Request") return;
  const shape = [...shapeOfSchema(valueAt(step.inputs, "schema")), needOf(typed(["object", "array"]), "custom")];
  for (const need of shape) tracer.step(step, under([named("body")], need), flow);
}

function traceInputs(tracer: Tracer, spot: Spot): void {
  const { flow, step } = spot;
  for (const [type, keys, demand] of ASKED) {
    if (type.test(step.type)) tracer.template(valueAt(step.json, ...keys.split(".")), needOf(demand), spot);
  }
  if (step.type === "Table" && listAt(step.inputs, "columns").length === 0) {
    tracer.template(valueAt(step.inputs, "from"), under([{ kind: "item" }], needOf(typed(["object"]))), spot);
  }
  for (const declaration of step.type === "InitializeVariable" ? listAt(step.inputs, "variables") : []) {
    tracer.template(valueAt(declaration, "value"), needOf(declaredAs(textAt(declaration, "type"))), spot);
  }
  if (step.type === "SetVariable") {
    const variable = variableNamed(flow)(variableWrittenBy(step) ?? "");
    tracer.template(valueAt(step.inputs, "value"), needOf(declaredAs(variable?.type)), spot);
  }
}

function traceExpressions(tracer: Tracer, spot: Spot): void {
  const { step } = spot;
  const isTree = (key: unknown) => key === "expression" && step.type !== "Switch";
  const condition = /If|Until/.test(step.type) ? conditionOf(valueAt(step.json, "expression")) : undefined;
  if (condition) traceUses(tracer, condition, spot);
  for (const { expressions, path } of templatesOf(step)) {
    const [key, input] = path.slice(step.path.length);
    // It reads what the trigger gave before that was split.
    if (key === "splitOn" || isTree(key)) continue;
    const isForElement = /Query|Select|Table/.test(step.type) && input !== "from";
    for (const expression of expressions) traceUses(tracer, expression, { ...spot, isForElement });
  }
}

function traceUses(tracer: Tracer, expression: Expression, spot: Spot): void {
  tracer.expression(expression, needOf(ANYTHING), spot);
  for (const node of nodesOf(expression)) {
    const claims = node.kind === "call" ? claimsOf(node, (one) => constantOf(one, spot.flow)) : [];
    for (const [argument, need] of claims) tracer.expression(argument, need, spot);
    for (const { key } of node.kind === "path" ? node.accessors : []) tracer.expression(key, needOf(ANYTHING), spot);
  }
}

/** Trigger conditions hold, loops end, filters keep something and the main path is taken. */
function traceWishes(tracer: Tracer, flow: Flow): void {
  function wish(step: Step, condition: Json | undefined, reason: Reason): void {
    const spot = { flow, step, isForElement: step.type === "Query" };
    tracer.expression(conditionOf(condition), needOf(truly(true), reason), spot);
  }
  const ofType = (wanted: string) => flow.allActions.filter(({ type }) => type === wanted);
  for (const step of flow.triggers) for (const condition of conditionsOf(step)) wish(step, condition, "firm-wish");
  const turns = turnsIn(flow.actions);
  for (const { branch } of turns.filter(({ isForced }) => isForced)) {
    const others = branch.kind === "default" ? branch.owner.branches : [];
    for (const other of others) tracer.steer(other, false, "firm-wish", flow);
    tracer.steer(branch, true, "firm-wish", flow);
  }
  for (const step of ofType("Until")) wish(step, valueAt(step.json, "expression"), "firm-wish");
  for (const step of ofType("Query")) wish(step, valueAt(step.inputs, "where"), "soft-wish");
  for (const { branch } of turns) tracer.steer(branch, true, "soft-wish", flow);
}

const MAX_REFERENCES = 4;

const FORMATS = new Map<string | undefined, Format>([
  ["date", "timestamp"],
  ["date-time", "timestamp"],
  ["uri", "uri"],
  ["email", "email"],
  ["uuid", "guid"],
]);

/** Of the alternatives in `anyOf` and `oneOf`, the first is taken. A `$ref` is followed once on each path. */
export function shapeOfSchema(schema: Json | undefined, root = schema, followed: string[] = []): Shape {
  if (!isJsonObject(schema)) return [];
  const reference = textAt(schema, "$ref");
  if (reference !== undefined) {
    if (followed.includes(reference) || followed.length >= MAX_REFERENCES) return [];
    return shapeOfSchema(valueAt(root, ...reference.split("/").slice(1)), root, [...followed, reference]);
  }
  const shapeOf = (part: Json | undefined) => shapeOfSchema(part, root, followed);
  const parts = [...listAt(schema, "allOf"), listAt(schema, "anyOf")[0], listAt(schema, "oneOf")[0]];
  const required = listAt(schema, "required").filter((name) => typeof name === "string");
  const members = Object.entries(objectAt(schema, "properties"));
  return [
    ...ownShape(schema),
    ...parts.flatMap(shapeOf),
    ...members.flatMap(([name, part]) => shapeOf(part).map((need) => under([memberOf(name)], need))),
    ...required.map((name) => under([memberOf(name)], needOf(ANYTHING, "schema"))),
    ...shapeOf(member(schema, "items")).map((need) => under([{ kind: "item" }], need)),
  ];
}

function ownShape(schema: Json): Shape {
  const written = [member(schema, "type")].flat().map((type) => String(type).toLowerCase());
  if (written.join() === "null") return [needOf({ kind: "equals", value: null }, "schema")];
  const types = TYPES.filter((type) => written.includes(type) || (written.includes("number") && isNumber(type)));
  const size = countAt(schema, "minItems") ?? countAt(schema, "minLength");
  const values = [member(schema, "default") ?? member(schema, "minimum"), ...listAt(schema, "enum")];
  return [
    needOf(typed(types.length > 0 ? types : TYPES, FORMATS.get(textAt(schema, "format"))), "schema"),
    ...(size === undefined ? [] : [needOf({ kind: "size", size }, "schema")]),
    ...values.flatMap((value) => (value === undefined ? [] : needOf({ kind: "equals", value }, "custom"))),
  ];
}

function isNumber(type: string): boolean {
  return type === "integer" || type === "float";
}

/** A definition doubles the `@` of a key such as `@odata.id`. */
function memberOf(key: string) {
  return named(key.replace(/^@@/, "@"));
}
