// What each scenario plays against a flow.

import { DAY_MS, MINUTE_MS } from "../../../core/clock.ts";
import { readGuid } from "../../../core/guid.ts";
import { asName, type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import { accessOf, isSameTable } from "../../../wdl/connectors/tables.ts";
import { watchOf } from "../../../wdl/connectors/triggers.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { hasOption } from "../../../wdl/definitions/step-settings.ts";
import { listAt, objectAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { ScenarioName } from "../result.ts";
import { untriedLoopIn } from "./coverage.ts";
import { MAX_PLAY_STEPS } from "./play.ts";
import type { ActionFault, FlowBaseline, FlowEffect, FlowScript, FlowSetup, TriggerDelivery } from "./script.ts";
import { anotherEvent, backdated, edited, fieldsIn, isReadBy, withoutField } from "./variants.ts";

/** One script of a scenario, and the scripts whose effects it is compared with. */
export interface ScenarioTrial {
  /** What the script does, as the start of a sentence. */
  story: string;
  script: FlowScript;
  /** The same business events with no fault, repeat or race. Any effect beyond those of this script is a surplus. */
  undisturbed: FlowScript;
  /** The script whose effects must not go missing. By default, `undisturbed`. */
  required?: FlowScript;
  /** `script` with the newest details in its stale events. A write that differs from this script's has older details. */
  withNewestDetails?: FlowScript;
  /** Whether a flow may rightly decide to do nothing for these events. */
  mayDecline?: boolean;
  /** How many random interleavings to play, if timing matters. */
  interleavings?: number;
}

interface ScenarioPlan {
  /** What the trials do together, as the start of a sentence. */
  story: string;
  trials: ScenarioTrial[];
}

/** If the scenario does not apply to the flow, gives the reason. */
type Planner = (baseline: FlowBaseline) => ScenarioPlan | string;

const RACE_GAP_MS = 40;
const RACE_INTERLEAVINGS = 12;
const BURST = { events: 10, interleavings: 2 };
/** The columns that a table or a list gives with every row. */
const SYSTEM_COLUMN =
  /^(?:ID|ItemInternalId|SdkMessage|Author|Editor|versionnumber|statecode|(?:created|modified)(?:on)?)$|^_(?:created|modified)by|^[{@]/i;

export const FLOW_SCENARIOS: Record<ScenarioName, Planner> = {
  repeated: unlessScheduled((baseline) => only(repeatAfter(MINUTE_MS, "a minute", baseline))),
  simultaneous,
  reordered: unlessScheduled(reordered),
  late: unlessScheduled(late),
  "missing-fields": unlessScheduled(missingFields),
  burst: unlessScheduled(burst),
  throttled: faultAtEach("call", "throttling", "was throttled twice"),
  outage: faultAtEach("call", "outage", "found its system down for good"),
  timeout: faultAtEach("change", "timeout", "took effect but its reply was lost"),
  crash: faultAtEach("change", "crash", "took effect, the run crashed and was resubmitted"),
  echo,
};

export function deliveryOf(outputs: JsonObject, details: Partial<TriggerDelivery> = {}): TriggerDelivery {
  return { event: 0, label: "the event", outputs, gapMs: 0, ...details };
}

function only(trial: ScenarioTrial): ScenarioPlan {
  return { story: trial.story, trials: [trial] };
}

function unlessScheduled(plan: Planner): Planner {
  return (baseline) =>
    isScheduled(baseline.setup.flow) ? "The flow runs on a schedule, and takes no events." : plan(baseline);
}

function isScheduled({ triggers: [trigger] }: Flow): boolean {
  return /^(?:Recurrence|SlidingWindow)$/i.test(trigger?.writtenType ?? "");
}

function simultaneous({ setup, sample, solo }: FlowBaseline): ScenarioPlan {
  const race = (label: string) => ({
    script: { deliveries: [0, RACE_GAP_MS].map((gapMs) => deliveryOf(sample, { label, gapMs })), overlaps: true },
    interleavings: RACE_INTERLEAVINGS,
  });
  if (!isScheduled(setup.flow)) {
    const story = `The same event arrived twice, ${RACE_GAP_MS} ms apart`;
    return only({ story, ...race("the event"), undisturbed: solo });
  }
  // Two scheduled runs may have as many effects as they would one after the other, and need only those of one run.
  const { script, interleavings } = race("its schedule");
  const undisturbed = { ...script, overlaps: false };
  const story = "A scheduled run began before the last had ended";
  return only({ story, script, undisturbed, required: solo, interleavings });
}

function reordered(baseline: FlowBaseline): ScenarioPlan | string {
  const trial = olderVersionAfter(MINUTE_MS, "a minute", baseline);
  return trial ? only(trial) : "The event is no change to a row and has no version or time, so it has no order.";
}

function late(baseline: FlowBaseline): ScenarioPlan {
  const script = { deliveries: [deliveryOf(baseline.sample, { gapMs: DAY_MS })] };
  const delayed = { story: "The event arrived a day late", script, undisturbed: baseline.solo };
  const overtaken = olderVersionAfter(DAY_MS, "a day", baseline);
  return {
    story: "An event arrived a day late, both alone and after another about the same thing",
    trials: [delayed, repeatAfter(DAY_MS, "a day", baseline), ...(overtaken ? [overtaken] : [])],
  };
}

function repeatAfter(gapMs: number, gap: string, { sample, solo }: FlowBaseline): ScenarioTrial {
  const script = { deliveries: [deliveryOf(sample), deliveryOf(sample, { label: "the same event", gapMs })] };
  return { story: `The same event arrived again ${gap} later`, script, undisturbed: solo };
}

/** Undefined if the event can have no older version. */
function olderVersionAfter(gapMs: number, gap: string, baseline: FlowBaseline): ScenarioTrial | undefined {
  const { sample, solo } = baseline;
  const { flow } = baseline.setup;
  const earlier = backdated(sample);
  const watch = flow.triggers[0] && watchOf(flow.triggers[0], flow);
  if (watch ? !watch.changes.includes("update") : writeJson(earlier) === writeJson(sample)) return undefined;
  const newer = deliveryOf(sample, { label: "the newer version" });
  const older = deliveryOf(edited(earlier, flow), { label: "the older version" });
  const stale = { ...older, gapMs, isStale: true };
  return {
    story: `An older version arrived ${gap} after the newer`,
    script: { deliveries: [newer, stale] },
    withNewestDetails: { deliveries: [newer, { ...stale, outputs: earlier }] },
    undisturbed: { deliveries: [older, { ...newer, gapMs }] },
    required: solo,
  };
}

/** A flow may refuse an event that lacks a field, but must not take two such events for one, or repeat an effect. */
function missingFields({ setup: { flow }, sample }: FlowBaseline): ScenarioPlan | string {
  const fields = [...new Set(optionalFieldsOf(flow, sample))].filter((field) => isReadBy(flow, field));
  if (fields.length === 0) return "The flow reads no field that its trigger could leave out.";
  const first = deliveryOf(sample);
  const other = deliveryOf(anotherEvent(sample, flow, 1), { event: 1, label: "another event", gapMs: MINUTE_MS });
  const repeat = deliveryOf(sample, { label: "the same event", gapMs: MINUTE_MS });
  const lacking = (field: string, deliveries: TriggerDelivery[]) => ({
    undisturbed: { deliveries },
    script: { deliveries: deliveries.map((one) => ({ ...one, outputs: withoutField(one.outputs, field) })) },
  });
  return {
    story: "Each field that the flow reads was left out in turn",
    trials: fields.flatMap((field) => [
      { story: `Two different events arrived without "${field}"`, ...lacking(field, [first, other]), mayDecline: true },
      {
        story: `An event without "${field}" arrived twice`,
        ...lacking(field, [first, repeat]),
        required: { deliveries: [] },
      },
    ]),
  };
}

/** Only a row or the body of a request can lack a field. The outputs of other triggers are always complete. */
function optionalFieldsOf(flow: Flow, sample: JsonObject): string[] {
  const [trigger] = flow.triggers;
  if (!trigger) return [];
  if (watchOf(trigger, flow)) {
    const row = listAt(sample, "body", "value")[0] ?? valueAt(sample, "body");
    return Object.entries(objectAt(row)).flatMap(([name, value]) => (isAlwaysGiven(name, value) ? [] : [name]));
  }
  if (trigger.type !== "Request") return [];
  const isEnforced = hasOption(trigger, "EnableSchemaValidation") || valueAt(trigger.json, "kind") !== "Http";
  const required = isEnforced ? listAt(trigger.inputs, "schema", "required") : [];
  return fieldsIn(valueAt(sample, "body")).flatMap(([name]) => (required.includes(name) ? [] : [name]));
}

function isAlwaysGiven(name: string, value: Json): boolean {
  return SYSTEM_COLUMN.test(name) || (/id$/i.test(name) && readGuid(asName(value) ?? "") !== undefined);
}

function burst({ setup: { flow }, sample, played }: FlowBaseline): ScenarioPlan | string {
  if (writeJson(anotherEvent(sample, flow, 1)) === writeJson(sample)) {
    return "The event has no field by which another could differ from it.";
  }
  const count = Math.max(2, Math.min(BURST.events, Math.floor(MAX_PLAY_STEPS / 2 / played.steps)));
  const deliveries = Array.from({ length: count }, (_, event) =>
    deliveryOf(event === 0 ? sample : anotherEvent(sample, flow, event), { event, label: `event ${event + 1}` }),
  );
  return only({
    story: `${count} different events arrived at once`,
    script: { deliveries, overlaps: true },
    undisturbed: { deliveries },
    interleavings: BURST.interleavings,
  });
}

/** Plans one trial for each action that made a call, or a change, in the undisturbed play. */
function faultAtEach(made: "call" | "change", kind: ActionFault["kind"], words: string): Planner {
  return ({ solo, played }) => {
    const calls = played.calls.filter(({ isChange }) => isChange || made === "call");
    return {
      story: `Each action in turn ${words}`,
      trials: Array.from(new Set(calls.map(({ action }) => action)), (action) => ({
        story: `"${action.name}" ${words}`,
        script: { ...solo, fault: { kind, action } },
        undisturbed: solo,
      })),
    };
  };
}

function echo(baseline: FlowBaseline): ScenarioPlan | string {
  const { setup, solo, played } = baseline;
  if (!played.hasEchoes && !played.effects.some((effect) => isWatched(effect, setup)) && !untriedLoopIn(baseline)) {
    return "The run wrote to no Dataverse table or SharePoint list that a flow of the export watches.";
  }
  const story = "The run's writes fired the triggers that watch for them";
  return only({ story, script: { ...solo, echoes: true }, undisturbed: solo });
}

/** True even if the trigger's filter ignores the write: such a filter is a guard, and deserves a safe verdict. */
function isWatched({ action, flow, isMadeUp }: FlowEffect, { flows }: FlowSetup): boolean {
  const table = isMadeUp ? undefined : accessOf(action, flow)?.table;
  const watched = flows.flatMap((one) => one.triggers.flatMap((trigger) => watchOf(trigger, one)?.table ?? []));
  return table !== undefined && watched.some((other) => isSameTable(other, table));
}
