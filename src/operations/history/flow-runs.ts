import { RUNS_NOTE } from "../../core/journal.ts";
import { drawFlow, type Mark } from "../../flows/report/graph.ts";
import type { ActionDigest, RunDigest, RunsDigest, Standing } from "../../flows/report/run-digest.ts";
import type { EffectStore } from "../../store/effects/index.ts";
import { restoreFlow } from "../../wdl/definitions/saved.ts";
import { MASKED } from "../masks.ts";

const MARKS: Record<Standing, Mark> = {
  Succeeded: { tone: "good", label: "succeeded" },
  Failed: { tone: "bad", label: "failed" },
  TimedOut: { tone: "bad", label: "timed out" },
  Cancelled: { tone: "warning", label: "cancelled" },
  Skipped: { tone: "muted", label: "skipped" },
  Unfinished: { tone: "accent", label: "unfinished" },
};

interface RouteRuns {
  route: string;
  flow: string;
  count: number;
  runs: (RunDigest & { drawing: string })[];
}

/** An event's runs of local flows, as they stood when each last ended or was put aside. */
export async function readRuns(effects: EffectStore, seq: number, isMasked: boolean): Promise<RouteRuns[]> {
  return (await effects.journals.notesOf(seq, RUNS_NOTE)).map(({ route, text }) => {
    const { flow: saved, count, runs }: RunsDigest = JSON.parse(text);
    const flow = restoreFlow(saved);
    const shown = runs.map((run) => {
      const marks = new Map(run.actions.map(({ name, status }) => [flow.action(name), MARKS[status]]));
      const actions = isMasked ? run.actions.map(masked) : run.actions;
      return { ...run, actions, drawing: drawFlow(flow, (step) => marks.get(step)) };
    });
    return { route, flow: flow.name, count, runs: shown };
  });
}

/** A flow can make anything of a masked field, so no value is shown. */
function masked(action: ActionDigest): ActionDigest {
  const { inputs, outputs, error } = action;
  return { ...action, inputs: inputs && MASKED, outputs: outputs && MASKED, error: error && MASKED };
}
