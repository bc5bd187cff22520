import { accessOf, isSameTable, type Table } from "../../../wdl/connectors/tables.ts";
import { watchOf } from "../../../wdl/connectors/triggers.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { untriedLoopIn } from "../baseline.ts";
import type { Deed, Stage } from "../play/script.ts";
import { only, type Plan } from "./trial.ts";

export const echo: Plan = (setting) => {
  const { stage, solo, baseline } = setting;
  if (!baseline.hasEchoes && !baseline.deeds.some((deed) => isWatched(deed, stage)) && !untriedLoopIn(setting)) {
    return "The run wrote to no Dataverse table or SharePoint list that a flow of the export watches.";
  }
  const story = "The run's writes fired the triggers that watch for them";
  return only({ story, script: { ...solo, echoes: true }, undisturbed: solo });
};

/** Also where a trigger's filter lets the write pass unseen: that is a guard at work. */
function isWatched({ step, flow, isMadeUp }: Deed, { flows }: Stage): boolean {
  const table = isMadeUp ? undefined : accessOf(step, flow)?.table;
  return table !== undefined && flows.flatMap(tablesWatchedBy).some((watched) => isSameTable(watched, table));
}

function tablesWatchedBy(flow: Flow): Table[] {
  return flow.triggers.flatMap((trigger) => watchOf(trigger, flow)?.table ?? []);
}
