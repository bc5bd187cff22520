// Scenarios in which events arrive too often, too close together, or out of their time.
import { writeJson } from "../../../core/json.ts";
import { DAY_MS, MINUTE_MS } from "../../../core/time-units.ts";
import { watchOf } from "../../../wdl/connectors/triggers.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { MAX_PLAY_STEPS } from "../play/play.ts";
import { arrival, only, type Plan, type Setting, type Trial } from "./trial.ts";
import { backdated, edited, neighbourOf } from "./variants.ts";

const RACE_GAP_MS = 40;
const RACE_INTERLEAVINGS = 12;
const BURST = { events: 10, interleavings: 2 };

/** For a scenario that a flow on a schedule cannot meet. */
export function givenEvents(plan: Plan): Plan {
  return (setting) =>
    isScheduled(setting.stage.flow) ? "The flow runs on a schedule, and takes no events." : plan(setting);
}

export const repeated = givenEvents((setting) => only(repeatAfter(MINUTE_MS, "a minute", setting)));

export const simultaneous: Plan = ({ stage, sample, solo }) => {
  const race = (label: string) => ({
    script: { deliveries: [0, RACE_GAP_MS].map((gapMs) => arrival(sample, { label, gapMs })), overlaps: true },
    interleavings: RACE_INTERLEAVINGS,
  });
  if (!isScheduled(stage.flow)) {
    const story = `The same event arrived twice, ${RACE_GAP_MS} ms apart`;
    return only({ story, ...race("the event"), undisturbed: solo });
  }
  // Each scheduled run has a right to its effects, but not to those of the run before it.
  const { script, interleavings } = race("its schedule");
  const undisturbed = { ...script, overlaps: false };
  const story = "A scheduled run began before the last had ended";
  return only({ story, script, undisturbed, owed: solo, interleavings });
};

export const reordered = givenEvents((setting) => {
  const trial = overtakenBy(MINUTE_MS, "a minute", setting);
  return trial ? only(trial) : "The event is no change to a row and has no version or time, so it has no order.";
});

export const late = givenEvents((setting) => {
  const script = { deliveries: [arrival(setting.sample, { gapMs: DAY_MS })] };
  const delayed = { story: "The event arrived a day late", script, undisturbed: setting.solo };
  const overtaken = overtakenBy(DAY_MS, "a day", setting);
  return {
    story: "An event arrived a day late, both alone and after another about the same thing",
    trials: [delayed, repeatAfter(DAY_MS, "a day", setting), ...(overtaken ? [overtaken] : [])],
  };
});

export const burst = givenEvents(({ stage, sample, baseline }) => {
  if (writeJson(neighbourOf(sample, stage.flow, 1)) === writeJson(sample)) {
    return "The event has no field by which another could differ from it.";
  }
  const count = Math.max(2, Math.min(BURST.events, Math.floor(MAX_PLAY_STEPS / 2 / baseline.steps)));
  const deliveries = Array.from({ length: count }, (_, event) =>
    arrival(event === 0 ? sample : neighbourOf(sample, stage.flow, event), { event, label: `event ${event + 1}` }),
  );
  return only({
    story: `${count} different events arrived at once`,
    script: { deliveries, overlaps: true },
    undisturbed: { deliveries },
    interleavings: BURST.interleavings,
  });
});

function repeatAfter(gapMs: number, gap: string, { sample, solo }: Setting): Trial {
  const script = { deliveries: [arrival(sample), arrival(sample, { label: "the same event", gapMs })] };
  return { story: `The same event arrived again ${gap} later`, script, undisturbed: solo };
}

/** Undefined if the event can have no older version. */
function overtakenBy(gapMs: number, gap: string, { stage: { flow }, sample, solo }: Setting): Trial | undefined {
  const earlier = backdated(sample);
  const watch = flow.triggers[0] && watchOf(flow.triggers[0], flow);
  if (watch ? !watch.changes.includes("update") : writeJson(earlier) === writeJson(sample)) return undefined;
  const newer = arrival(sample, { label: "the newer version" });
  const older = arrival(edited(earlier, flow), { label: "the older version" });
  const stale = { ...older, gapMs, isStale: true };
  return {
    story: `An older version arrived ${gap} after the newer`,
    script: { deliveries: [newer, stale] },
    twin: { deliveries: [newer, { ...stale, outputs: earlier }] },
    undisturbed: { deliveries: [older, { ...newer, gapMs }] },
    owed: solo,
  };
}

function isScheduled({ triggers: [trigger] }: Flow): boolean {
  return /^(?:Recurrence|SlidingWindow)$/i.test(trigger?.writtenType ?? "");
}
