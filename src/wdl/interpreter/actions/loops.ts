import { hasOption, passesAtOnce } from "../../definitions/behaviour.ts";
import { valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import type { Frame } from "../frame.ts";
import { MAX_LOOP_ITEMS, MAX_UNTIL_PASSES } from "../limits.ts";
import { durationAt, integerAt } from "../options.ts";
import { type ActionOutcome, failed } from "../result.ts";
import { asArray } from "./inputs.ts";

const MAX_CONCURRENCY = 50;
const DEFAULT_UNTIL = { count: 60, timeoutMs: 3_600_000 };

export async function forEach(execution: Execution): Promise<ActionOutcome> {
  const { step: loop, frame, run } = execution;
  const items = asArray(execution.evaluate(valueAt(loop.json, "foreach")), "foreach");
  if (items.length > MAX_LOOP_ITEMS) {
    return failed("InvalidTemplate", `A loop takes at most ${MAX_LOOP_ITEMS.toLocaleString("en-US")} items.`);
  }
  execution.inputs = { count: items.length };
  const frames: Frame[] = [];
  const waiting = items.entries();
  const { pace } = run.family.usage;
  let verdict: ActionOutcome = {};

  async function work(): Promise<void> {
    for (const [index, item] of waiting) {
      if (run.signal.aborted) return;
      const pass = frame.enter({ loop, index, item });
      frames.push(pass);
      const ending = await runPass(execution, pass);
      while (pace.isDue) await pace.giveWay();
      if (ending.status) verdict = ending;
    }
  }

  await Promise.all(Array.from({ length: Math.min(concurrencyOf(execution), items.length) }, work));
  frame.summarizeLoop(loop, frames);
  return verdict;
}

export async function until(execution: Execution): Promise<ActionOutcome> {
  const { step: loop, frame, run } = execution;
  const limit = execution.evaluate(valueAt(loop.json, "limit"));
  const count = Math.min(integerAt(limit, "count") ?? DEFAULT_UNTIL.count, MAX_UNTIL_PASSES);
  const deadline = execution.now() + (durationAt(limit, "timeout") ?? DEFAULT_UNTIL.timeoutMs);
  const { pace } = run.family.usage;
  const frames: Frame[] = [];
  try {
    for (;;) {
      const pass = frame.enter({ loop, index: frames.length });
      frames.push(pass);
      const verdict = await runPass(execution, pass);
      while (pace.isDue) await pace.giveWay();
      if (run.signal.aborted || execution.holds(valueAt(loop.json, "expression"), { frame: pass })) return verdict;
      if (frames.length < count && execution.now() < deadline) continue;
      if (!hasOption(loop, "FailWhenLimitsReached")) return verdict;
      return failed("ActionLimitReached", "The loop reached its limit before its condition held.");
    }
  } finally {
    execution.inputs = { count: frames.length };
    frame.summarizeLoop(loop, frames);
  }
}

function runPass(execution: Execution, pass: Frame): Promise<ActionOutcome> {
  const actions = execution.step.branches[0]?.actions ?? [];
  // Empty loops inside one another would otherwise reach no limit.
  if (actions.length === 0) execution.run.family.usage.countStep();
  return execution.runActions(actions, pass);
}

function concurrencyOf({ step, flow, frame }: Execution): number {
  if (frame.passes.some(({ loop }) => loop.type === "Foreach")) return 1;
  return Math.max(1, Math.min(passesAtOnce(step, flow), MAX_CONCURRENCY));
}
