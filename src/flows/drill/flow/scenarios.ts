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
import { anotherEvent, backdated, fieldsIn, isReadBy, withOtherDetails, withoutField } from "./variants.ts";

/** One case of a scenario: the script (events and fault) to play, and the scripts whose effects it is compared with. */
export interface ScenarioTrial {
  /** What the script does, as the start of a sentence. */
  story: string;
  script: FlowScript;
  /** The same business events with no fault, repeat or race. `script` should have no more effects than this one. */
  undisturbed: FlowScript;
  /** `script` should have at least the effects of this one. By default, `undisturbed`. */
  required?: FlowScript;
  /**
   * Like `script`, but its late, older event has the newer event's field values. If a write differs between the two
   * plays, then in `script` it wrote outdated values.
   */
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
  repeated: unlessScheduled((baseline) => singleTrialPlan(repeatAfter(MINUTE_MS, "a minute", baseline))),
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

function singleTrialPlan(trial: ScenarioTrial): ScenarioPlan {
  return { story: trial.story, trials: [trial] };
}

function unlessScheduled(plan: Planner): Planner {
  return (baseline) =>
    isScheduled(baseline.setup.flow) ? "The flow runs on a schedule, and takes no events." : plan(baseline);
}

function isScheduled({ triggers: [trigger] }: Flow): boolean {
  return /^(?:Recurrence|SlidingWindow)$/i.test(trigger?.writtenType ?? "");
}

function simultaneous({ setup, sample, soloScript }: FlowBaseline): ScenarioPlan {
  const race = (label: string) => ({
    script: { deliveries: [0, RACE_GAP_MS].map((gapMs) => deliveryOf(sample, { label, gapMs })), overlaps: true },
    interleavings: RACE_INTERLEAVINGS,
  });
  if (!isScheduled(setup.flow)) {
    const story = `The same event arrived twice, ${RACE_GAP_MS} ms apart`;
    return singleTrialPlan({ story, ...race("the event"), undisturbed: soloScript });
  }
  // Two overlapping scheduled runs may have at most the effects of two runs in a row, and at least those of one run.
  const { script, interleavings } = race("its schedule");
  const undisturbed = { ...script, overlaps: false };
  const story = "A scheduled run began before the last had ended";
  return singleTrialPlan({ story, script, undisturbed, required: soloScript, interleavings });
}

function reordered(baseline: FlowBaseline): ScenarioPlan | string {
  const trial = olderVersionAfter(MINUTE_MS, "a minute", baseline);
  return trial
    ? singleTrialPlan(trial)
    : "The event is no change to a row and has no version or time, so it has no order.";
}

function late(baseline: FlowBaseline): ScenarioPlan {
  const script = { deliveries: [deliveryOf(baseline.sample, { gapMs: DAY_MS })] };
  const delayed = { story: "The event arrived a day late", script, undisturbed: baseline.soloScript };
  const outOfOrder = olderVersionAfter(DAY_MS, "a day", baseline);
  return {
    story: "An event arrived a day late, both alone and after another about the same thing",
    trials: [delayed, repeatAfter(DAY_MS, "a day", baseline), ...(outOfOrder ? [outOfOrder] : [])],
  };
}

function repeatAfter(gapMs: number, gap: string, { sample, soloScript }: FlowBaseline): ScenarioTrial {
  const script = { deliveries: [deliveryOf(sample), deliveryOf(sample, { label: "the same event", gapMs })] };
  return { story: `The same event arrived again ${gap} later`, script, undisturbed: soloScript };
}

/** Undefined if the event can have no older version. */
function olderVersionAfter(gapMs: number, gap: string, baseline: FlowBaseline): ScenarioTrial | undefined {
  const { sample, soloScript } = baseline;
  const { flow } = baseline.setup;
  const earlier = backdated(sample);
  const watch = flow.triggers[0] && watchOf(flow.triggers[0], flow);
  if (watch ? !watch.changes.includes("update") : writeJson(earlier) === writeJson(sample)) return undefined;
  const newer = deliveryOf(sample, { label: "the newer version" });
  const older = deliveryOf(withOtherDetails(earlier, flow), { label: "the older version" });
  const stale = { ...older, gapMs, isStale: true };
  return {
    story: `An older version arrived ${gap} after the newer`,
    script: { deliveries: [newer, stale] },
    withNewestDetails: { deliveries: [newer, { ...stale, outputs: earlier }] },
    undisturbed: { deliveries: [older, { ...newer, gapMs }] },
    required: soloScript,
  };
}

/**
 * Leaves out each field in turn. A flow may refuse an event that lacks a field. But it must not take two different
 * events for one, or act twice on a repeated event.
 */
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
  return singleTrialPlan({
    story: `${count} different events arrived at once`,
    script: { deliveries, overlaps: true },
    undisturbed: { deliveries },
    interleavings: BURST.interleavings,
  });
}

/** Plans one trial for each action that made a call, or a change, in the undisturbed play. */
function faultAtEach(among: "call" | "change", kind: ActionFault["kind"], words: string): Planner {
  return ({ soloScript, played }) => {
    const calls = played.calls.filter(({ isChange }) => isChange || among === "call");
    return {
      story: `Each action in turn ${words}`,
      trials: Array.from(new Set(calls.map(({ action }) => action)), (action) => ({
        story: `"${action.name}" ${words}`,
        script: { ...soloScript, fault: { kind, action } },
        undisturbed: soloScript,
      })),
    };
  };
}

function echo(baseline: FlowBaseline): ScenarioPlan | string {
  const { setup, soloScript, played } = baseline;
  if (!played.hasEchoes && !played.effects.some((effect) => isWatched(effect, setup)) && !untriedLoopIn(baseline)) {
    return "The run wrote to no Dataverse table or SharePoint list that a flow of the export watches.";
  }
  const story = "The run's writes fired the triggers that watch for them";
  return singleTrialPlan({ story, script: { ...soloScript, echoes: true }, undisturbed: soloScript });
}

/**
 * Whether the effect wrote to a table that some flow's trigger watches. True even if the trigger's filter ignores the
 * write: such a filter is a guard, so the echo scenario should be played and found safe.
 */
function isWatched({ action, flow, hasMadeUpReply }: FlowEffect, { flows }: FlowSetup): boolean {
  const table = hasMadeUpReply ? undefined : accessOf(action, flow)?.table;
  const watched = flows.flatMap((one) => one.triggers.flatMap((trigger) => watchOf(trigger, one)?.table ?? []));
  return table !== undefined && watched.some((other) => isSameTable(other, table));
}
