// Which steps hold secure data: those marked as secure, and every step whose values are derived from theirs.

import { getOrMake, groupBy, memoised } from "../../core/collections.ts";
import { childFlowOf, childFlowsOf } from "../definitions/child-flows.ts";
import { withNested } from "../definitions/flow.ts";
import { anyReached } from "../definitions/graph.ts";
import type { Flow, FlowParameter, Step } from "../definitions/model.ts";
import { containersOf, isForeach } from "../definitions/order.ts";
import { callsIn, literalText, type StepTemplate, templatesOf } from "../definitions/templates.ts";
import { listAt } from "../definitions/values.ts";
import { variablesOf, variableWrittenBy } from "../definitions/variables.ts";

/** Whether a step's inputs, and its outputs, must be hidden. */
export interface Secrecy {
  inputs: boolean;
  outputs: boolean;
}

/**
 * Something that an expression may read: the inputs or outputs of some steps, or a secure parameter. Expressions that
 * read the same name share one object, so that secrecy spreads from it only once.
 */
interface DataSource {
  inputs?: Step[];
  outputs?: Step[];
  isSecure?: boolean;
}

const SIDES = ["inputs", "outputs"] as const;
const READS_OUTPUTS = /^(?:(?:action)?(?:body|outputs)|formData(?:Value|MultiValues)|multipartBody)$/i;

/** The secrecy of one step. Unlike `secreciesOf`, this ignores secure data that comes from child flows. */
export function secrecyOf(step: Step, flow: Flow): Secrecy {
  return ownSecrecies(flow).get(step) ?? secureSettingsOf(step);
}

/**
 * The secrecy of every trigger and action. It is worked out from the definition, not from a run, and so errs towards
 * hiding.
 */
export function secreciesOf(flow: Flow, others: Flow[]): Map<Step, Secrecy> {
  const all = new Map([...flow.triggers, ...flow.allActions].map((step) => [step, initialSecrecy(step, others)]));
  const readers = groupBy(
    [...all.keys()].flatMap((step) => sourcesOf(step, flow).map((source) => ({ step, source }))),
    ({ source }) => source,
  );
  const parts = [...readers.keys()].flatMap((source) =>
    SIDES.flatMap((side) => source[side]?.map((step) => ({ source, step, side })) ?? []),
  );
  const partsByStep = groupBy(parts, ({ step }) => step);
  const secure = new Set([...readers.keys()].filter(({ isSecure }) => isSecure));
  function spreadFrom(step: Step): void {
    for (const { source, side } of partsByStep.get(step) ?? []) if (all.get(step)?.[side]) secure.add(source);
  }

  for (const step of all.keys()) spreadFrom(step);
  for (const source of secure) {
    for (const { step } of readers.get(source) ?? []) {
      const secrecy = all.get(step);
      if (!secrecy || secrecy.inputs) continue;
      secrecy.inputs = true;
      secrecy.outputs ||= derivesOutputs(step);
      spreadFrom(step);
    }
  }
  return all;
}

/** What the step's own "Secure inputs" and "Secure outputs" settings say. */
export const secureSettingsOf = memoised(({ json }: Step): Readonly<Secrecy> => {
  const sides = listAt(json, "runtimeConfiguration", "secureData", "properties");
  const has = (side: string) => sides.some((written) => String(written).toLowerCase() === side);
  return { inputs: has("inputs"), outputs: has("outputs") };
});

export function secureParametersOf({ parameters }: Flow): FlowParameter[] {
  return parameters.filter(({ type }) => type.startsWith("secure"));
}

export function isCall({ type, operation }: Step): boolean {
  return operation !== undefined || type === "Http" || type === "HttpWebhook";
}

const ownSecrecies = memoised((flow: Flow) => secreciesOf(flow, []));

function initialSecrecy(step: Step, others: Flow[]): Secrecy {
  const marked = secureSettingsOf(step);
  const child = childFlowOf(step, others);
  const inputs = marked.inputs || (child?.triggers.some((trigger) => secureSettingsOf(trigger).outputs) ?? false);
  const outputs = marked.outputs || (child !== undefined && respondsSecurelyAmong(others)(child));
  if (!derivesOutputs(step)) return { inputs, outputs };
  return { inputs: inputs || (outputs && step.type !== "Workflow"), outputs: inputs || outputs };
}

/** Whether a flow, or any flow that it starts, responds with secure data. */
const respondsSecurelyAmong = memoised((others: Flow[]) =>
  anyReached(
    (flow: Flow) => childFlowsOf(flow, others),
    (flow) => flow.allActions.some((step) => step.type === "Response" && secrecyOf(step, flow).outputs),
  ),
);

/** Whether a step's outputs are derived from its inputs. A trigger's or a call's outputs come from outside instead. */
function derivesOutputs(step: Step): boolean {
  return step.role === "action" && !isCall(step);
}

const sourcesOf = memoised((step: Step, flow: Flow): DataSource[] => {
  const calls = callsIn(templatesOf(step).filter((template) => spreadsSecrecy(template, step)));
  const written = variableWrittenBy(step);
  return [
    ...calls.flatMap(({ name, args }) => sourcesOfCall(name.toLowerCase(), literalText(args[0]), step, flow)),
    ...(written === undefined ? [] : sourcesOfCall("variables", written, step, flow)),
  ];
});

/**
 * Whether a secret in this template makes the step secure. Not so in a call's `authentication`: every connector action
 * reads a secure parameter there, and the record conceals that property anyway.
 */
function spreadsSecrecy({ path }: StepTemplate, step: Step): boolean {
  return derivesOutputs(step) || String(path[step.path.length + 1]).toLowerCase() !== "authentication";
}

/**
 * What a call of an expression function reads. `name` is its first argument, or undefined if that is computed during
 * the run: `variables(…)`, for example, may then read any variable.
 */
function sourcesOfCall(call: string, name: string | undefined, step: Step, flow: Flow): DataSource[] {
  const lowerName = name?.toLowerCase();
  if (call === "item") return [{ inputs: containersOf(step).filter(isForeach) }];
  if (call === "items") {
    return [
      { inputs: containersOf(step).filter((loop) => name === undefined || loop.name.toLowerCase() === lowerName) },
    ];
  }
  const { triggers, outputs, results, variables, parameters } = sourcesIn(flow);
  if (call.startsWith("trigger")) return [triggers];
  if (READS_OUTPUTS.test(call)) return [outputs(lowerName)];
  if (call === "actions" || call === "result") return [results(lowerName)];
  if (call === "variables") return [variables(lowerName)];
  return call === "parameters" ? [parameters(lowerName)] : [];
}

const sourcesIn = memoised((flow: Flow) => ({
  triggers: { outputs: flow.triggers },
  outputs: byLowerName(flow.allActions, (steps) => ({ outputs: steps })),
  results: byLowerName(flow.allActions, (steps) => {
    const nested = [...new Set(withNested(steps))];
    return { inputs: nested, outputs: nested };
  }),
  variables: byLowerName(variablesOf(flow), (variables) => ({
    inputs: variables.flatMap(({ initializer, writers }) => [initializer, ...writers]),
  })),
  parameters: byLowerName(secureParametersOf(flow), ({ length }) => ({ isSecure: length > 0 })),
}));

/**
 * Makes a cached function from a lower-case name to the `DataSource` for the items of that name. For an undefined name,
 * it covers all items.
 */
function byLowerName<Named extends { name: string }>(all: Named[], sourceOf: (named: Named[]) => DataSource) {
  const groups = groupBy(all, ({ name }) => name.toLowerCase());
  const sources = new Map<string | undefined, DataSource>();
  return (name: string | undefined) =>
    getOrMake(sources, name, () => sourceOf(name === undefined ? all : (groups.get(name) ?? [])));
}
