// Follows a constraint back from where a value is used to where it enters the run: a trigger, call or parameter.

import { getOrMake } from "../../core/collections.ts";
import { isJsonObject, type Json } from "../../core/json.ts";
import { callersOf, childFlowOf } from "../../wdl/definitions/child-flows.ts";
import type { Branch, Flow, Step } from "../../wdl/definitions/model.ts";
import { containersOf, isForeach } from "../../wdl/definitions/order.ts";
import { argumentsOf, conditionOf, expressionOf, literalText } from "../../wdl/definitions/templates.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { type DeclaredVariable, variableNamed } from "../../wdl/definitions/variables.ts";
import type { Expression, FunctionCall } from "../../wdl/expressions/parser.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { constantOf } from "./constants.ts";
import {
  type Constraint,
  type ConstraintPriority,
  constraintOf,
  equalsBoolean,
  inEachItem,
  inMember,
  inner,
  memberNamed,
  ofMember,
  type PathSegment,
  typed,
  under,
  type ValueShape,
} from "./constraints.ts";
import { constraintsForResult, givesNumber } from "./functions.ts";

export interface ExpressionSite {
  flow: Flow;
  step: Step;
  /** Whether the expression is evaluated for each element of the step's `from`, as in Filter array and Select. */
  isForElement?: boolean;
}

/** These limits end the tracing of a value that depends on itself, such as a counter, and bound the work. */
const MAX_REVISITS = 2;
const MAX_PATH_LENGTH = 24;
const MAX_DEPTH = 100;
const MAX_VISITS = 1_000_000;

const BODY = memberNamed("body");

/**
 * The functions that read a step's outputs, such as `body()`. Each entry turns a constraint on the function's result
 * into a constraint on the outputs.
 */
const OUTPUT_READERS = new Map<string, (constraint: Constraint) => Constraint | undefined>([
  ...["trigger", "triggers", "actions"].map(
    (name) => [name, (constraint: Constraint) => ofMember("outputs", constraint)] as const,
  ),
  ...["triggeroutputs", "outputs", "actionoutputs"].map(
    (name) => [name, (constraint: Constraint) => constraint] as const,
  ),
  ...["triggerbody", "body", "actionbody"].map(
    (name) => [name, (constraint: Constraint) => under([BODY], constraint)] as const,
  ),
]);

export class ConstraintTracer {
  /** The constraints found so far on the outputs of each trigger and action. */
  readonly outputs = new Map<Step, ValueShape>();
  /** The constraints found so far on each parameter, by its name in lower case. */
  readonly parameters = new Map<string, ValueShape>();
  readonly #flows: Flow[];
  readonly #seen = new Map<Step | DeclaredVariable, Set<string>>();
  readonly #expressions = new Map<string, Expression | undefined>();
  /** The steps through which the current constraint has been traced. */
  readonly #trail: Step[] = [];
  #depth = 0;
  #visits = 0;

  /** `flows` are a flow and its child flows. */
  constructor(flows: Flow[]) {
    this.#flows = flows;
  }

  template(template: Json | undefined, constraint: Constraint, site: ExpressionSite): void {
    const [segment] = constraint.path;
    this.#steerByConstant(template, constraint, site);
    if (typeof template === "string") this.expression(this.#parsed(template), constraint, site);
    else if (segment?.kind === "json" || segment?.kind === "document") this.template(template, inner(constraint), site);
    else if (segment?.kind === "member" && isJsonObject(template)) {
      this.template(valueAt(template, segment.name), inner(constraint), site);
    } else if (segment?.kind === "item" && Array.isArray(template)) {
      for (const item of template) this.template(item, inner(constraint), site);
    }
  }

  expression(expression: Expression | undefined, constraint: Constraint, site: ExpressionSite): void {
    if (!expression || expression.kind === "literal") return;
    if (constraint.path.length > MAX_PATH_LENGTH || this.#depth > MAX_DEPTH || ++this.#visits > MAX_VISITS) return;
    this.#depth++;
    if (expression.kind === "call") this.#traceCall(expression, constraint, site);
    else {
      const ofRoot = expression.accessors.reduceRight((own, { key }) => underKey(key, own, site), constraint);
      this.#traceCall(expression.root, ofRoot, site);
    }
    this.#depth--;
  }

  /**
   * Constrains the expression of a Condition or Switch so that this branch is taken, or avoided if `isTaken` is false.
   */
  steer({ owner: step, kind, value }: Branch, isTaken: boolean, priority: ConstraintPriority, flow: Flow): void {
    const written = valueAt(step.json, "expression");
    if (step.type === "If") {
      this.expression(conditionOf(written), constraintOf(equalsBoolean(isTaken === (kind === "then")), priority), {
        flow,
        step,
      });
    } else if (value !== undefined) {
      this.template(written, constraintOf({ kind: isTaken ? "equals" : "differs", value }, priority), { flow, step });
    }
  }

  /** Traces a constraint on the outputs of a trigger or an action. */
  step(step: Step | undefined, constraint: Constraint, flow: Flow): void {
    if (!step) return;
    if (this.#trail.filter((one) => one === step).length >= MAX_REVISITS) return;
    if (!this.#isNew(step, constraint)) return;
    this.#trail.push(step);
    if (step.role === "trigger") this.#traceTrigger(step, constraint, flow);
    else this.#traceAction(constraint, { flow, step });
    this.#trail.pop();
  }

  #isNew(holder: Step | DeclaredVariable, constraint: Constraint): boolean {
    const [seen, key] = [this.#seen.get(holder) ?? new Set<string>(), JSON.stringify(constraint)];
    if (seen.has(key)) return false;
    this.#seen.set(holder, seen.add(key));
    return true;
  }

  #parsed(template: string): Expression | undefined {
    if (!this.#expressions.has(template)) this.#expressions.set(template, expressionOf(template));
    return this.#expressions.get(template);
  }

  #traceCall(call: FunctionCall, constraint: Constraint, site: ExpressionSite): void {
    const { flow } = site;
    const name = () => String(constantOf(call.args[0], flow));
    const called = call.name.toLowerCase();
    const ofOutputs = OUTPUT_READERS.get(called)?.(constraint);
    if (ofOutputs) this.step(called.startsWith("trigger") ? flow.triggers[0] : flow.action(name()), ofOutputs, flow);
    else if (called === "item") this.#traceItem(iteratorAt(site), constraint, flow);
    else if (called === "items") this.#traceItem(flow.action(name()), constraint, flow);
    else if (called === "variables") this.#traceVariable(name(), constraint, flow);
    else if (called === "parameters" || called === "appsetting")
      getOrMake(this.parameters, name().toLowerCase(), () => []).push(constraint);
    else if (called.startsWith("triggerformdata")) this.#traceFormField(name(), flow);
    else
      for (const [argument, own] of constraintsForResult(call, constraint, flow)) this.expression(argument, own, site);
  }

  #traceTrigger(trigger: Step, constraint: Constraint, flow: Flow): void {
    getOrMake(this.outputs, trigger, () => []).push(constraint);
    for (const starter of callersOf(flow, this.#flows)) this.template(starter.step.inputs, constraint, starter);
  }

  #traceAction(constraint: Constraint, site: ExpressionSite): void {
    const { step } = site;
    const child = childFlowOf(step, this.#flows);
    const body = ofMember("body", constraint);
    if (child) {
      for (const response of child.allActions.filter(({ type }) => type === "Response"))
        this.step(response, constraint, child);
    } else if (/^(?:Compose|Response|SetVariable|AppendToArrayVariable)$/.test(step.type)) {
      this.template(step.inputs, constraint, site);
    } else if (step.type === "ParseJson") {
      if (body) this.template(valueAt(step.inputs, "content"), under([{ kind: "document" }], body), site);
    } else if (step.type === "Query" || step.type === "Select") {
      if (body) this.#traceDerivedArray(body, site);
    } else getOrMake(this.outputs, step, () => []).push(constraint);
  }

  #traceDerivedArray(constraint: Constraint, site: ExpressionSite): void {
    const { inputs, type } = site.step;
    const forElement = { ...site, isForElement: true };
    const isOfItem = constraint.path[0]?.kind === "item";
    if (type === "Select" && isOfItem) this.template(valueAt(inputs, "select"), inner(constraint), forElement);
    else if (type === "Query" && constraint.test.kind === "empty" && !isOfItem) {
      this.expression(
        conditionOf(valueAt(inputs, "where")),
        constraintOf(equalsBoolean(false), constraint.priority),
        forElement,
      );
    } else {
      const isKept = type === "Query" && isOfItem;
      this.template(valueAt(inputs, "from"), isKept ? inEachItem(inner(constraint)) : constraint, site);
    }
  }

  /**
   * Traces a constraint on `item()` to the array that `step` goes through. A Filter array's condition constrains only
   * one item, set aside for that action, since two filters of one array may ask for different values.
   */
  #traceItem(step: Step | undefined, constraint: Constraint, flow: Flow): void {
    if (!step) return;
    const at = step.type === "Query" && constraint.priority === "weak-preference" ? step.name : undefined;
    this.template(arrayOf(step), under([{ kind: "item", at }], constraint), { flow, step });
  }

  #traceVariable(name: string, constraint: Constraint, flow: Flow): void {
    const variable = variableNamed(flow)(name);
    if (!variable || !this.#isNew(variable, constraint)) return;
    this.template(variable.value, constraint, { flow, step: variable.initializer });
    for (const writer of variable.writers) {
      if (writer.type === "SetVariable") this.step(writer, inMember("value", constraint), flow);
      if (writer.type === "AppendToArrayVariable" && constraint.path[0]?.kind === "item") {
        this.step(writer, inMember("value", inner(constraint)), flow);
      }
    }
  }

  /**
   * A Set variable or Response that gives a constant cannot be changed, but whether it runs can. So this steers the run
   * into the action's branch if the constant meets the constraint, and away from the branch if not.
   */
  #steerByConstant(
    template: Json | undefined,
    { path, test, priority }: Constraint,
    { flow, step }: ExpressionSite,
  ): void {
    if (priority !== "strong-preference" || path.length > 0 || !("value" in test)) return;
    if (step.type !== "SetVariable" && step.type !== "Response") return;
    const value = constantOf(expressionOf(template), flow);
    const branch = [step, ...containersOf(step)].find(({ within }) => within && within.kind !== "body")?.within;
    if (value === undefined || !branch) return;
    const isMet = areEqual(value, test.value) === (test.kind === "equals");
    this.steer(branch, isMet, isMet ? "weak-preference" : priority, flow);
  }

  #traceFormField(key: string, flow: Flow): void {
    const field: PathSegment[] = [BODY, memberNamed("$formdata"), { kind: "item", at: key }];
    this.step(
      flow.triggers[0],
      under([...field, memberNamed("key")], constraintOf({ kind: "equals", value: key })),
      flow,
    );
    this.step(
      flow.triggers[0],
      under([...field, memberNamed("value")], constraintOf({ kind: "equals", value: "1" })),
      flow,
    );
  }
}

/** Turns a constraint on `value[key]` into a constraint on `value`. */
function underKey(key: Expression, constraint: Constraint, site: ExpressionSite): Constraint {
  const value = constantOf(key, site.flow);
  if (typeof value === "string") return under(value.split("/").map(memberNamed), constraint);
  if (typeof value === "number") return under([{ kind: "item", at: value }], constraint);
  // The key may count from the end, as in `split(id, '/')[sub(length(…), 3)]`.
  const offset = Math.abs(Number(constantOf((argumentsOf(key, "add") ?? argumentsOf(key, "sub"))?.[1], site.flow)));
  if (offset > 0) return under([{ kind: "item", at: -offset }], constraint);
  return isIndex(key, site) ? inEachItem(constraint) : constraintOf(typed(["object", "array"]));
}

function isIndex(key: Expression, site: ExpressionSite): boolean {
  const name = literalText(argumentsOf(key, "variables")?.[0]);
  const iterator = argumentsOf(key, "item") && iteratorAt(site);
  if (iterator) return argumentsOf(expressionOf(arrayOf(iterator)), "range") !== undefined;
  return name === undefined ? givesNumber(key) : variableNamed(site.flow)(name)?.type === "integer";
}

/** The step whose current item `item()` gives. */
function iteratorAt({ step, isForElement }: ExpressionSite): Step | undefined {
  return isForElement ? step : containersOf(step).find(isForeach);
}

function arrayOf(iterator: Step): Json | undefined {
  return isForeach(iterator) ? valueAt(iterator.json, "foreach") : valueAt(iterator.inputs, "from");
}
