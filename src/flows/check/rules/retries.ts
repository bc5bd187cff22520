// Rules for a step that is repeated within one run. A claim does not help: the repeat happens in the run that holds it.
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { isRetried } from "../../../wdl/definitions/behaviour.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { isOnFailurePath } from "../analysis/catches.ts";
import { isLock } from "../analysis/effects.ts";
import { keyOf } from "../analysis/keys.ts";
import { andOthers, type FlowRule } from "../rule.ts";

const WHY = "After a timeout or a 5xx the call is sent again, though the first one may have taken effect.";
const KEY_HEADER = `"Idempotency-Key": "@{triggerBody()['id']}"`;
const SEND_A_KEY =
  "Send a key from the event that the receiver honours: an Idempotency-Key header, or a reference that it refuses the second time.";
const USE_A_KEY = "Prefer a key that the receiver honours, such as an upsert by an alternate key, or a unique column.";
const NONE_IS_NOT_ONCE =
  "Where it takes none, Retry policy None under Settings makes a repeat rare, but the cloud may still repeat a step by itself.";

export const retriedPost: FlowRule = {
  id: "retried-post",
  topic: "duplicates",
  severity: "warning",
  title: "An HTTP POST that is retried without a key",
  why: WHY,
  *find(flow) {
    for (const step of retriedEffectsOf(flow).filter(({ type }) => type === "Http")) {
      yield {
        step,
        message: `"${step.name}" is retried, and carries nothing by which the receiver could know a repeat.`,
        mend: `${SEND_A_KEY} ${NONE_IS_NOT_ONCE}`,
        paste: KEY_HEADER,
      };
    }
  },
};

export const retriedEffect: FlowRule = {
  id: "retried-effect",
  topic: "duplicates",
  severity: "note",
  title: "A connector's visible effect is retried",
  why: WHY,
  *find(flow) {
    const [step, ...others] = retriedEffectsOf(flow).filter(({ type }) => type !== "Http");
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" ${effectOf(step).words}, and a retry can do so twice.${andOthers(others)}`,
      mend: `${USE_A_KEY} ${NONE_IS_NOT_ONCE}`,
    };
  },
};

export const repeatedStep: FlowRule = {
  id: "repeated-step",
  topic: "duplicates",
  severity: "note",
  title: "An effect that relies on Retry policy None",
  why: "The cloud runs each step at least once. After a fault of its own it may repeat one, whatever its retry policy, and the run history does not show that.",
  *find(flow) {
    const [step, ...others] = unretriedEffectsOf(flow);
    if (!step) return;
    const isHttp = step.type === "Http";
    yield {
      step,
      message: `"${step.name}" ${effectOf(step).words} with no key. Retry policy None does not make that once-only: the cloud may repeat a step by itself.${andOthers(others)}`,
      mend: `${isHttp ? SEND_A_KEY : USE_A_KEY} Where it takes none, a rare repeat has to be bearable.`,
      paste: isHttp ? KEY_HEADER : undefined,
    };
  },
};

export function unretriedEffectsOf(flow: Flow): Step[] {
  return unkeyedEffectsOf(flow).filter((step) => !isRetried(step));
}

function retriedEffectsOf(flow: Flow): Step[] {
  return unkeyedEffectsOf(flow).filter(isRetried);
}

function unkeyedEffectsOf(flow: Flow): Step[] {
  const visible = flow.allActions.filter((step) => effectOf(step).kind === "visible");
  return visible.filter((step) => !keyOf(step, flow) && !isLock(step, flow) && !isOnFailurePath(step));
}
