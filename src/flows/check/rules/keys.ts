// Rules for idempotency keys that are missing or unsound. When Power Automate repeats a single step, only such a key
// helps: a ledger claim does not, because the repeat happens inside the run that holds the claim.
import { effectOf } from "../../../wdl/connectors/effects.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { isRetried } from "../../../wdl/definitions/step-settings.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { listAt, valueAt } from "../../../wdl/definitions/values.ts";
import { returnsBoolean } from "../../../wdl/expressions/compile.ts";
import type { AccessPath, Expression, FunctionCall } from "../../../wdl/expressions/parser.ts";
import { isOnFailurePath } from "../analysis/catches.ts";
import { isLock } from "../analysis/effects.ts";
import { keyOf } from "../analysis/keys.ts";
import { isStartedByEvents } from "../analysis/steps.ts";
import { partFinder } from "../analysis/value-parts.ts";
import { andOthers, type FlowRule } from "../rule.ts";

const WHY_RETRIES_REPEAT =
  "After a timeout or a 5xx the call is sent again, though the first one may have taken effect.";
const SAMPLE_KEY_HEADER = `"Idempotency-Key": "@{triggerBody()['id']}"`;
const SEND_A_KEY =
  "Send a key from the event that the receiver honours: an Idempotency-Key header, or a reference that it refuses the second time.";
const USE_A_KEY = "Prefer a key that the receiver honours, such as an upsert by an alternate key, or a unique column.";
const ELSE_DISABLE_RETRIES =
  "Where it takes none, Retry policy None under Settings makes a repeat rare, but the cloud may still repeat a step by itself.";

const VOLATILE_FUNCTIONS = /^(?:guid|rand|utcNow|getFutureTime|getPastTime)$/i;

/** Fields that Dataverse and SharePoint always send: a row's id, version and times. */
const ALWAYS_PRESENT = /(?:^|\/)(?:id|\{\w+\}|versionnumber|(?:modified|created)(?:on)?|@odata\.etag)$/i;

export const retriedPost: FlowRule = {
  id: "retried-post",
  topic: "duplicates",
  severity: "warning",
  title: "An HTTP POST that is retried without a key",
  why: WHY_RETRIES_REPEAT,
  *find(flow) {
    for (const step of retriedEffectsOf(flow).filter(({ type }) => type === "Http")) {
      yield {
        step,
        message: `"${step.name}" is retried, and carries nothing by which the receiver could know a repeat.`,
        mend: `${SEND_A_KEY} ${ELSE_DISABLE_RETRIES}`,
        paste: SAMPLE_KEY_HEADER,
      };
    }
  },
};

export const retriedEffect: FlowRule = {
  id: "retried-effect",
  topic: "duplicates",
  severity: "note",
  title: "A connector's visible effect is retried",
  why: WHY_RETRIES_REPEAT,
  *find(flow) {
    const [step, ...others] = retriedEffectsOf(flow).filter(({ type }) => type !== "Http");
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" ${effectOf(step).words}, and a retry can do so twice.${andOthers(others)}`,
      mend: `${USE_A_KEY} ${ELSE_DISABLE_RETRIES}`,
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
      paste: isHttp ? SAMPLE_KEY_HEADER : undefined,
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

export const unstableKey: FlowRule = {
  id: "unstable-key",
  topic: "duplicates",
  severity: "error",
  title: "A key that is new on every run",
  why: "A repeat of the same work gets another key, so nothing is ever recognised as a duplicate.",
  *find(flow) {
    const changingPartOf = partFinder(flow, changesEachRun, roundsTime);
    for (const step of flow.allActions) {
      const key = keyOf(step, flow);
      const part = key && changingPartOf(key.template);
      if (!key || !part) continue;
      // A key that differs between runs is still the same across one action's retries. That is enough for a manual or
      // scheduled flow, whose runs are never duplicates of each other.
      const guardsWholeRun = key.kind === "claim" || key.kind === "alternate";
      if (!guardsWholeRun && !isStartedByEvents(flow)) continue;
      yield {
        step,
        severity: guardsWholeRun ? "error" : "warning",
        message: `The ${key.label} of "${step.name}" is made from ${describePart(part)}, which differs on every run.`,
        mend: "Make the key from the event alone: its id, or the row's id with its version or modified time.",
      };
    }
  },
};

export const nullableKey: FlowRule = {
  id: "nullable-key",
  topic: "duplicates",
  severity: "warning",
  title: "A key with a part that can be null",
  why: "A missing part becomes empty text. Different events then share a key, and all but the first are dropped.",
  *find(flow) {
    const nullablePartOf = partFinder(flow, (part) => part.kind === "path" && mayBeNull(part, flow), handlesNull);
    for (const step of flow.allActions) {
      const key = keyOf(step, flow);
      const part = key && nullablePartOf(key.template);
      if (!key || !part) continue;
      yield {
        step,
        message: `The ${key.label} of "${step.name}" takes ${part.source}, which is null if the field is missing.`,
        mend: "Leave out the last ?, so that a missing field fails the run. If it may be absent, use coalesce().",
        paste: part.source.replace(/\?(?=[^?]*$)/, ""),
      };
    }
  },
};

function changesEachRun(part: Expression): boolean {
  if (part.kind !== "path") return part.kind === "call" && VOLATILE_FUNCTIONS.test(part.name);
  return /^workflow$/i.test(part.root.name) && /^run\b/i.test(fieldsOf(part)[0] ?? "");
}

/** Whether the call rounds the time to a day or so. Today's date is a sound key for work that is done once a day. */
function roundsTime(call: FunctionCall): boolean {
  const format = literalText(call.args[/^utcNow$/i.test(call.name) ? 0 : 1]) ?? "";
  const isCoarse = /^(?:utcNow|formatDateTime)$/i.test(call.name) && /yy|MM|dd/.test(format) && !/[msf]/.test(format);
  const isRandom = nodesOf(call).some((node) => node.kind === "call" && /^(?:guid|rand)$/i.test(node.name));
  return !isRandom && (isCoarse || /^(?:startOf|dayOf)/i.test(call.name));
}

function handlesNull({ name }: FunctionCall): boolean {
  return /^(?:coalesce|if)$/i.test(name) || returnsBoolean(name);
}

function mayBeNull(path: AccessPath, flow: Flow): boolean {
  const field = fieldsOf(path).at(-1) ?? "";
  if (!path.accessors.at(-1)?.isOptional || /^workflow$/i.test(path.root.name)) return false;
  const request = /^trigger/i.test(path.root.name) ? flow.triggers.find(({ type }) => type === "Request") : undefined;
  const stepWithSchema = request ?? flow.action(literalText(path.root.args[0]) ?? "");
  if (listAt(valueAt(stepWithSchema?.inputs, "schema"), "required").includes(field.replace(/^body\//, "")))
    return false;
  return request !== undefined || !(ALWAYS_PRESENT.test(field) || /id$/i.test(field));
}

function fieldsOf({ accessors }: AccessPath): string[] {
  return accessors.map(({ key }) => literalText(key) ?? "");
}

function describePart(part: Expression): string {
  return part.kind === "call" ? `${part.name}()` : "the run's id";
}
