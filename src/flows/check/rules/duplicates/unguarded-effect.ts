import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { accessOf } from "../../../../wdl/connectors/tables.ts";
import { decisiveSourcesOf } from "../../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { begunAfter } from "../../../../wdl/definitions/order.ts";
import { findIn, has, setOf } from "../../../../wdl/definitions/step-sets.ts";
import type { Rule } from "../../rule.ts";
import { isOnFailurePath } from "../failure/catches.ts";
import { isFedByOnceflow, unguardedEffectsOf } from "./guards.ts";
import { isControlTable, keyOf } from "./keys.ts";
import { lookBefore } from "./looks.ts";
import { isStartedByEvents } from "./starts.ts";
import { andOthers, CLAIM_FIRST } from "./words.ts";

export const unguardedEffect: Rule = {
  id: "unguarded-effect",
  topic: "duplicates",
  severity: "warning",
  title: "A visible effect with no key, upsert or claim",
  why: "Events arrive at least once. Each repeat or resubmitted run sends the e-mail or creates the row again.",
  *find(flow, group) {
    if (!isStartedByEvents(flow) || isFedByOnceflow(flow)) return;
    // Looking first does stop a later repeat. The race that is left has a rule of its own.
    const isRepeated = (one: Step) => !isOnFailurePath(one) && !lookBefore(one, flow, group);
    const [step, ...others] = unguardedEffectsOf(flow, group).filter(isRepeated);
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" ${effectOf(step).words}, and does so again if the event comes twice.${andOthers(others)}`,
      mend: `${CLAIM_FIRST} For a row, an upsert by an alternate key does as well.`,
    };
  },
};

export const upsertAsLock: Rule = {
  id: "upsert-as-lock",
  topic: "duplicates",
  severity: "warning",
  title: "An upsert used as a lock",
  why: "An upsert succeeds for the second run as for the first. It keeps the row single, but stops nothing after it.",
  *find(flow, group) {
    const upserts = flow.allActions.filter((one) => looksLikeLock(one, flow));
    if (upserts.length === 0) return;
    const effects = setOf(unguardedEffectsOf(flow, group).filter((one) => !isOnFailurePath(one)));
    for (const step of upserts) {
      const effect = findIn(effects & begunAfter(step), flow, (one) => !has(decisiveSourcesOf(one, flow), step));
      if (!effect) continue;
      yield {
        step,
        message: `"${step.name}" succeeds whether or not the row exists, so a duplicate goes on to "${effect.name}".`,
        mend: `Use "Add a new row", which the alternate key refuses the second time. Or: ${CLAIM_FIRST}`,
      };
    }
  },
};

/** "Update a row" is an upsert too, but given a row's own id it is meant as an update. */
function looksLikeLock(step: Step, flow: Flow): boolean {
  const access = accessOf(step, flow);
  if (access?.verb !== "upsert") return false;
  return keyOf(step, flow) !== undefined || (isControlTable(access.table.name) && /upsert|lock/i.test(step.name));
}
