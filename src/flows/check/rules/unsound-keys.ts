// Rules for idempotency keys that differ between repeats, or that are the same for different work.
import type { Flow } from "../../../wdl/definitions/model.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { listAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isGuard } from "../../../wdl/expressions/strict.ts";
import type { Expression, FunctionCall, Path } from "../../../wdl/expressions/syntax/tree.ts";
import { keyOf } from "../analysis/keys.ts";
import { isStartedByEvents } from "../analysis/steps.ts";
import { partFinder } from "../analysis/value-parts.ts";
import type { FlowRule } from "../rule.ts";

const CHANGES = /^(?:guid|rand|utcNow|getFutureTime|getPastTime)$/i;

/** Fields that the sources always send: a row's id, version and times. */
const ALWAYS_THERE = /(?:^|\/)(?:id|\{\w+\}|versionnumber|(?:modified|created)(?:on)?|@odata\.etag)$/i;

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
      // An action's own retries do repeat its inputs, and nothing else repeats a button press or a schedule.
      const onlyGuards = key.kind === "claim" || key.kind === "alternate";
      if (!onlyGuards && !isStartedByEvents(flow)) continue;
      yield {
        step,
        severity: onlyGuards ? "error" : "warning",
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
  if (part.kind !== "path") return part.kind === "call" && CHANGES.test(part.name);
  return /^workflow$/i.test(part.root.name) && /^run\b/i.test(fieldsOf(part)[0] ?? "");
}

/** Today's date is a sound key for work that is to be done once a day. */
function roundsTime(call: FunctionCall): boolean {
  const format = literalText(call.args[/^utcNow$/i.test(call.name) ? 0 : 1]) ?? "";
  const isCoarse = /^(?:utcNow|formatDateTime)$/i.test(call.name) && /yy|MM|dd/.test(format) && !/[msf]/.test(format);
  const isRandom = nodesOf(call).some((node) => node.kind === "call" && /^(?:guid|rand)$/i.test(node.name));
  return !isRandom && (isCoarse || /^(?:startOf|dayOf)/i.test(call.name));
}

function handlesNull({ name }: FunctionCall): boolean {
  return /^(?:coalesce|if)$/i.test(name) || isGuard(name);
}

function mayBeNull(path: Path, flow: Flow): boolean {
  const field = fieldsOf(path).at(-1) ?? "";
  if (!path.accessors.at(-1)?.isOptional || /^workflow$/i.test(path.root.name)) return false;
  const request = /^trigger/i.test(path.root.name) ? flow.triggers.find(({ type }) => type === "Request") : undefined;
  const described = request ?? flow.action(literalText(path.root.args[0]) ?? "");
  if (listAt(valueAt(described?.inputs, "schema"), "required").includes(field.replace(/^body\//, ""))) return false;
  return request !== undefined || !(ALWAYS_THERE.test(field) || /id$/i.test(field));
}

function fieldsOf({ accessors }: Path): string[] {
  return accessors.map(({ key }) => literalText(key) ?? "");
}

function describePart(part: Expression): string {
  return part.kind === "call" ? `${part.name}()` : "the run's id";
}
