import { Problem } from "../../core/problem.ts";
import { conditionsOf } from "../../wdl/connectors/triggers.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { carriedOver } from "./conditions.ts";
import { blob, drive } from "./files.ts";
import { mailbox, serviceBus } from "./messages.ts";
import { type Draft, type Drafter, type Subject, Variable } from "./model.ts";
import { dataverse, sharePointList } from "./rows.ts";
import { schedule } from "./schedule.ts";
import { suggestsSecret } from "./values.ts";
import { forwarding, request } from "./webhooks.ts";
import { toYaml } from "./yaml.ts";

export interface Drafted {
  text: string;
  variables: Variable[];
  steps: string[];
}

const DRAFTERS: Drafter[] = [dataverse, sharePointList, drive, blob, mailbox, serviceBus, schedule, request];
const FLOW_URL = new Variable("FLOW_URL", 'the URL of the flow\'s "When an HTTP request is received" trigger');

/** The source and the route that would stand in front of the flow. */
export function draftFor(flow: Flow, now: Date): Drafted {
  const subject = subjectOf(flow, now);
  const draft = DRAFTERS.flatMap((drafter) => drafter(subject) ?? [])[0] ?? forwarding(subject);
  const conditions = conditionsOf(subject.trigger).map((condition) => carriedOver(condition, subject.flow, draft));
  const when = [...(draft.when ?? []), ...conditions.flatMap((condition) => condition ?? [])];
  const gates = { when: when.length > 0 ? when : undefined, ...draft.gates };
  const route = { source: "trigger", ...gates, target: { type: "http", url: FLOW_URL } };
  const steps = [
    ...(draft.rewiring ?? newTrigger(draft)),
    ...(draft.notes ?? []),
    ...conditions.map((condition, index) => condition === undefined && leftBehind(index)),
    flow.triggers.length > 1 && "The flow has several triggers. Only the first is drafted.",
  ];
  const yaml = toYaml({ sources: { trigger: draft.source }, routes: { flow: route } });
  return { ...yaml, steps: steps.flatMap((step) => step || []) };
}

function subjectOf(flow: Flow, now: Date): Subject {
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

function newTrigger({ hasSameBody }: Draft): string[] {
  return [
    'In the designer, replace the trigger with "When an HTTP request is received".',
    hasSameBody
      ? "Where an action used the old trigger's outputs, read them as triggerBody()?['name']."
      : "Check each action that used the old trigger's outputs: the body is now the message, the file or the time itself.",
    'End the flow with a "Response" action, so that Onceflow learns when and how each run ends.',
  ];
}

function leftBehind(index: number): string {
  return `Trigger condition ${index + 1} is not carried over: it may hold a secret, or reads what the route does not see. Write it anew under when.`;
}
