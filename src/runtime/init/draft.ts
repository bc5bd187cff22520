// Drafts a configuration from an exported flow, for `onceflow init --from`.
import { stringify } from "yaml";
import { Problem } from "../../core/problem.ts";
import { conditionsOf } from "../../wdl/connectors/triggers.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";
import {
  blob,
  dataverse,
  drive,
  forwarding,
  mailbox,
  request,
  schedule,
  serviceBus,
  sharePointList,
} from "./drafters.ts";
import {
  conditionForRoute,
  type Drafter,
  type DraftInput,
  type DraftSettings,
  type DraftValue,
  DraftVariable,
  type SourceDraft,
  suggestsSecret,
} from "./model.ts";

interface DraftedConfiguration {
  text: string;
  variables: DraftVariable[];
  steps: string[];
}

const DRAFTERS: Drafter[] = [dataverse, sharePointList, drive, blob, mailbox, serviceBus, schedule, request];
const FLOW_URL = new DraftVariable("FLOW_URL", 'the URL of the flow\'s "When an HTTP request is received" trigger');

/** The export's only flow, or the one with this name or id in any letter case. */
export async function readFlowToDraft(path: string, name: string | undefined): Promise<Flow> {
  const { flows, errors } = await importFlows([path]);
  const wanted = name?.toLowerCase();
  const [flow, ...others] = flows.filter(
    (one) => wanted === undefined || [one.name.toLowerCase(), one.id].includes(wanted),
  );
  if (flow && others.length === 0) return flow;

  const [error] = errors;
  if (error && flows.length === 0) {
    throw new Problem({ code: "flow-unreadable", problem: `${error.place.file} cannot be used.`, mend: error.message });
  }
  const names = flows.map((one) => `\n  ${one.name}${one.id ? ` (${one.id})` : ""}`).join("");
  throw new Problem({
    code: "flow-not-chosen",
    problem: `${path} holds ${flow ? "several flows" : "no flow"}${name === undefined ? "" : ` named "${name}"`}.`,
    mend: `Give --flow the name or id of one, or --from its own file:${names}`,
  });
}

/** Drafts the source and the route that would replace the flow's trigger, and the steps that the user must take. */
export function draftFor(flow: Flow, now: Date): DraftedConfiguration {
  const input = inputOf(flow, now);
  const draft = DRAFTERS.flatMap((drafter) => drafter(input) ?? [])[0] ?? forwarding(input);
  const conditions = conditionsOf(input.trigger).map((condition) => conditionForRoute(condition, input.flow, draft));
  const when = [...(draft.when ?? []), ...conditions.flatMap((condition) => condition ?? [])];
  const gates = { when: when.length > 0 ? when : undefined, ...draft.gates };
  const route = { source: "trigger", ...gates, target: { type: "http", url: FLOW_URL } };
  const steps = [
    ...(draft.designerSteps ?? replaceTriggerSteps(draft)),
    ...(draft.notes ?? []),
    ...conditions.map((condition, index) => condition === undefined && conditionNotCarriedOver(index)),
    flow.triggers.length > 1 && "The flow has several triggers. Only the first is drafted.",
  ];
  const yaml = toYaml({ sources: { trigger: draft.source }, routes: { flow: route } });
  return { ...yaml, steps: steps.flatMap((step) => step || []) };
}

function inputOf(flow: Flow, now: Date): DraftInput {
  const [trigger] = flow.triggers;
  if (!trigger) {
    throw new Problem({
      code: "no-trigger",
      problem: "The flow has no trigger.",
      mend: "Add one, and export it again.",
    });
  }
  const parameters = flow.parameters.filter(({ name, type }) => !suggestsSecret(`${name} ${type}`));
  return { flow: { ...flow, parameters }, trigger, now };
}

function replaceTriggerSteps({ hasSameBody }: SourceDraft): string[] {
  return [
    'In the designer, replace the trigger with "When an HTTP request is received".',
    hasSameBody
      ? "Where an action used the old trigger's outputs, read them as triggerBody()?['name']."
      : "Check each action that used the old trigger's outputs: the body is now the message, the file or the time itself.",
    'End the flow with a "Response" action, so that Onceflow learns when and how each run ends.',
  ];
}

function conditionNotCarriedOver(index: number): string {
  return `Trigger condition ${index + 1} is not carried over: it may hold a secret, or reads what the route does not see. Write it anew under when.`;
}

/** Writes each `DraftVariable` as `${NAME}`, and escapes any `${` in text that comes from the flow. */
function toYaml(settings: DraftSettings): { text: string; variables: DraftVariable[] } {
  const variables = new Set<DraftVariable>();
  const write = (_key: string, value: DraftValue): DraftValue => {
    if (typeof value === "string") return value.replaceAll("${", () => "$${");
    if (!(value instanceof DraftVariable)) return value;
    variables.add(value);
    return `\${${value.name}}`;
  };
  const text = stringify(settings, write, { lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false });
  return { text, variables: [...variables] };
}
