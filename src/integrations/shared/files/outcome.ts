// What becomes of a file once its jobs have ended.
import type { FileEnding, Results } from "../../../core/watch.ts";
import type { Disposed } from "./disposer.ts";
import { fateOf } from "./rules.ts";
import type { FileSettings } from "./settings.ts";

type Action = FileSettings["onDone"];

const WHY_LEFT: Record<Exclude<Disposed, "disposed">, string> = {
  replaced: "It was replaced or removed before it could be moved or deleted.",
  "not-copied": "It was not copied, so it is left where it is.",
  grown: "It has grown since it was first taken, so it is left where it is.",
};

export function actionFor({ hasFailed }: Results, { onDone, onFailed }: FileSettings): Action {
  return hasFailed ? onFailed : onDone;
}

/** Whether to refuse to delete it, as its content would then be nowhere. */
export function mustKeep(action: Action, { isReceived, isInDeadLetter }: Results): boolean {
  return action === "delete" && !isReceived && !isInDeadLetter;
}

/** A file is done or failed only if `onDone` or `onFailed` was applied to it, so the counts are those of the folders. */
export function endingOf(results: Results, action: Action, disposed: Disposed | "kept"): FileEnding {
  const { hasFailed, isReceived } = results;
  const unreceived = isReceived ? "" : "No target received it. ";
  if (disposed === "kept")
    return { state: hasFailed ? "left" : "filtered", detail: `${unreceived}It was not deleted.` };
  if (disposed !== "disposed") return { state: "left", detail: WHY_LEFT[disposed] };
  const fate = `It was ${fateOf(action)}.`;
  if (hasFailed) return { state: "failed", detail: fate };
  return { state: isReceived || action !== "leave" ? "done" : "filtered", detail: unreceived + fate };
}
