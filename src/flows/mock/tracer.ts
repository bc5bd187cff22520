// Follows a need back from where a value is used to where it enters the run: a trigger, a call or a parameter.
import { isJsonObject, type Json } from "../../core/json.ts";
import { argumentsOf, conditionOf, expressionOf } from "../../wdl/definitions/conditions.ts";
import { childFlowOf, startersOf } from "../../wdl/definitions/family.ts";
import type { Branch, Flow, Step } from "../../wdl/definitions/model.ts";
import { containersOf, isForeach } from "../../wdl/definitions/order.ts";
import { literalText } from "../../wdl/definitions/templates.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { type Variable, variableNamed } from "../../wdl/definitions/variables.ts";
import type { Expression, FunctionCall } from "../../wdl/expressions/syntax/tree.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { constantOf } from "./constants.ts";
import {
  type Hop,
  inner,
  type Need,
  named,
  needOf,
  ofMember,
  type Reason,
  type Shape,
  typed,
  under,
} from "./constraints.ts";
import { claimsFor, givesNumber, truly } from "./functions.ts";

/** Where an expression stands. */
export interface Spot {
  flow: Flow;
  step: Step;
  /** It is evaluated for each element of the step's `from`. */
  isForElement?: boolean;
}

/** These end a value that is made from itself, as a variable in a loop may be, and keep a tangle from taking long. */
const MAX_RETURNS = 2;
const MAX_HOPS = 24;
const MAX_DEPTH = 100;
const MAX_VISITS = 1_000_000;

const BODY = named("body");

/** The functions that read a step, and what a need of their result asks of its outputs. */
const READERS = new Map<string, (need: Need) => Need | undefined>([
  ...["trigger", "triggers", "actions"].map((name) => [name, (need: Need) => ofMember("outputs", need)] as const),
  ...["triggeroutputs", "outputs", "actionoutputs"].map((name) => [name, (need: Need) => need] as const),
  ...["triggerbody", "body", "actionbody"].map((name) => [name, (need: Need) => under([BODY], need)] as const),
]);

export class Tracer {
  /** Of the outputs of triggers and of actions. */
  readonly outputs = new Map<Step, Shape>();
  /** By name, in lower case. */
  readonly parameters = new Map<string, Shape>();
  readonly #flows: Flow[];
  readonly #seen = new Map<Step | Variable, Set<string>>();
  readonly #expressions = new Map<string, Expression | undefined>();
  /** The steps that the need in hand has come through. */
  readonly #trail: Step[] = [];
  #depth = 0;
  #visits = 0;

  /** A flow and its child flows. */
  constructor(flows: Flow[]) {
    this.#flows = flows;
  }

  template(template: Json | undefined, need: Need, spot: Spot): void {
    const [hop] = need.path;
    this.#steerByConstant(template, need, spot);
    if (typeof template === "string") this.expression(this.#parsed(template), need, spot);
    else if (hop?.kind === "json" || hop?.kind === "document") this.template(template, inner(need), spot);
    else if (hop?.kind === "member" && isJsonObject(template)) {
      this.template(valueAt(template, hop.name), inner(need), spot);
    } else if (hop?.kind === "item" && Array.isArray(template)) {
      for (const item of template) this.template(item, inner(need), spot);
    }
  }

  expression(expression: Expression | undefined, need: Need, spot: Spot): void {
    if (!expression || expression.kind === "literal") return;
    if (need.path.length > MAX_HOPS || this.#depth > MAX_DEPTH || ++this.#visits > MAX_VISITS) return;
    this.#depth++;
    if (expression.kind === "call") this.#call(expression, need, spot);
    else
      this.#call(
        expression.root,
        expression.accessors.reduceRight((own, { key }) => behind(key, own, spot), need),
        spot,
      );
    this.#depth--;
  }

  /** Wishes that the condition or switch takes this branch or, with `isTaken` false, another. */
  steer({ owner: step, kind, value }: Branch, isTaken: boolean, reason: Reason, flow: Flow): void {
    const written = valueAt(step.json, "expression");
    if (step.type === "If") {
      this.expression(conditionOf(written), needOf(truly(isTaken === (kind === "then")), reason), { flow, step });
    } else if (value !== undefined) {
      this.template(written, needOf({ kind: isTaken ? "equals" : "differs", value }, reason), { flow, step });
    }
  }

  /** What is needed of the outputs of a trigger or an action. */
  step(step: Step | undefined, need: Need, flow: Flow): void {
    if (!step) return;
    if (this.#trail.filter((one) => one === step).length >= MAX_RETURNS) return;
    if (!this.#isNew(step, need)) return;
    this.#trail.push(step);
    if (step.role === "trigger") this.#trigger(step, need, flow);
    else this.#action(need, { flow, step });
    this.#trail.pop();
  }

  #isNew(holder: Step | Variable, need: Need): boolean {
    const [seen, key] = [this.#seen.get(holder) ?? new Set<string>(), JSON.stringify(need)];
    if (seen.has(key)) return false;
    this.#seen.set(holder, seen.add(key));
    return true;
  }

  #parsed(template: string): Expression | undefined {
    if (!this.#expressions.has(template)) this.#expressions.set(template, expressionOf(template));
    return this.#expressions.get(template);
  }

  #call(call: FunctionCall, need: Need, spot: Spot): void {
    const { flow } = spot;
    const constant = (expression: Expression | undefined) => constantOf(expression, flow);
    const name = () => String(constant(call.args[0]));
    const called = call.name.toLowerCase();
    const ofOutputs = READERS.get(called)?.(need);
    if (ofOutputs) this.step(called.startsWith("trigger") ? flow.triggers[0] : flow.action(name()), ofOutputs, flow);
    else if (called === "item") this.#item(iteratorAt(spot), need, flow);
    else if (called === "items") this.#item(flow.action(name()), need, flow);
    else if (called === "variables") this.#variable(name(), need, flow);
    else if (called === "parameters" || called === "appsetting") add(this.parameters, name().toLowerCase(), need);
    else if (called.startsWith("triggerformdata")) this.#formField(name(), flow);
    else for (const [argument, own] of claimsFor(call, need, constant)) this.expression(argument, own, spot);
  }

  #trigger(trigger: Step, need: Need, flow: Flow): void {
    add(this.outputs, trigger, need);
    for (const starter of startersOf(flow, this.#flows)) this.template(starter.step.inputs, need, starter);
  }

  #action(need: Need, spot: Spot): void {
    const { step } = spot;
    const child = childFlowOf(step, this.#flows);
    const body = ofMember("body", need);
    if (child) {
      for (const response of child.allActions.filter(({ type }) => type === "Response"))
        this.step(response, need, child);
    } else if (/^(?:Compose|Response|SetVariable|AppendToArrayVariable)$/.test(step.type)) {
      this.template(step.inputs, need, spot);
    } else if (step.type === "ParseJson") {
      if (body) this.template(valueAt(step.inputs, "content"), under([{ kind: "document" }], body), spot);
    } else if (step.type === "Query" || step.type === "Select") {
      if (body) this.#derivedArray(body, spot);
    } else add(this.outputs, step, need);
  }

  #derivedArray(need: Need, spot: Spot): void {
    const { inputs, type } = spot.step;
    const forElement = { ...spot, isForElement: true };
    const isOfItem = need.path[0]?.kind === "item";
    if (type === "Select" && isOfItem) this.template(valueAt(inputs, "select"), inner(need), forElement);
    else if (type === "Query" && need.demand.kind === "empty" && !isOfItem) {
      this.expression(conditionOf(valueAt(inputs, "where")), needOf(truly(false), need.reason), forElement);
    } else {
      const isKept = type === "Query" && isOfItem;
      this.template(valueAt(inputs, "from"), isKept ? under([{ kind: "item" }], inner(need)) : need, spot);
    }
  }

  /** Each filter is given an item of its own to keep, as two may ask for different ones. */
  #item(step: Step | undefined, need: Need, flow: Flow): void {
    if (!step) return;
    const at = step.type === "Query" && need.reason === "soft-wish" ? step.name : undefined;
    this.template(arrayOf(step), under([{ kind: "item", at }], need), { flow, step });
  }

  #variable(name: string, need: Need, flow: Flow): void {
    const variable = variableNamed(flow)(name);
    if (!variable || !this.#isNew(variable, need)) return;
    this.template(variable.value, need, { flow, step: variable.initializer });
    for (const writer of variable.writers) {
      if (writer.type === "SetVariable") this.step(writer, under([named("value")], need), flow);
      if (writer.type === "AppendToArrayVariable" && need.path[0]?.kind === "item") {
        this.step(writer, under([named("value")], inner(need)), flow);
      }
    }
  }

  /** Where a variable or a response is given a constant, all depends on the branch in which that is done. */
  #steerByConstant(template: Json | undefined, { path, demand, reason }: Need, { flow, step }: Spot): void {
    if (reason !== "firm-wish" || path.length > 0 || !("value" in demand)) return;
    if (step.type !== "SetVariable" && step.type !== "Response") return;
    const value = constantOf(expressionOf(template), flow);
    const branch = [step, ...containersOf(step)].find(({ within }) => within && within.kind !== "body")?.within;
    if (value === undefined || !branch) return;
    const isMet = areEqual(value, demand.value) === (demand.kind === "equals");
    this.steer(branch, isMet, isMet ? "soft-wish" : reason, flow);
  }

  #formField(key: string, flow: Flow): void {
    const field: Hop[] = [BODY, named("$formdata"), { kind: "item", at: key }];
    this.step(flow.triggers[0], under([...field, named("key")], needOf({ kind: "equals", value: key })), flow);
    this.step(flow.triggers[0], under([...field, named("value")], needOf({ kind: "equals", value: "1" })), flow);
  }
}

/** The need, as one of the value that `key` selects from. */
function behind(key: Expression, need: Need, spot: Spot): Need {
  const value = constantOf(key, spot.flow);
  if (typeof value === "string") return under(value.split("/").map(named), need);
  if (typeof value === "number") return under([{ kind: "item", at: value }], need);
  // It may count from the end, as in `split(id, '/')[sub(length(…), 3)]`.
  const offset = Math.abs(Number(constantOf((argumentsOf(key, "add") ?? argumentsOf(key, "sub"))?.[1], spot.flow)));
  if (offset > 0) return under([{ kind: "item", at: -offset }], need);
  return isIndex(key, spot) ? under([{ kind: "item" }], need) : needOf(typed(["object", "array"]));
}

function isIndex(key: Expression, spot: Spot): boolean {
  const name = literalText(argumentsOf(key, "variables")?.[0]);
  const iterator = argumentsOf(key, "item") && iteratorAt(spot);
  if (iterator) return argumentsOf(expressionOf(arrayOf(iterator)), "range") !== undefined;
  return name === undefined ? givesNumber(key) : variableNamed(spot.flow)(name)?.type === "integer";
}

/** The step whose current item `item()` gives. */
function iteratorAt({ step, isForElement }: Spot): Step | undefined {
  return isForElement ? step : containersOf(step).find(isForeach);
}

function arrayOf(iterator: Step): Json | undefined {
  return isForeach(iterator) ? valueAt(iterator.json, "foreach") : valueAt(iterator.inputs, "from");
}

function add<Key>(shapes: Map<Key, Shape>, key: Key, need: Need): void {
  const shape = shapes.get(key) ?? [];
  shape.push(need);
  shapes.set(key, shape);
}
