import { isBookkeeping } from "../../../wdl/connectors/effects.ts";
import { onceflowOperationOf } from "../../../wdl/connectors/onceflow.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, endedBefore } from "../../../wdl/definitions/order.ts";
import { findIn, NO_STEPS, overlap, setOf } from "../../../wdl/definitions/step-sets.ts";
import { isOnFailurePath } from "../analysis/catches.ts";
import { changesAnotherSystem } from "../analysis/steps.ts";
import type { FlowRule } from "../rule.ts";

const AUTO_COMPLETES = /^GetMessages?From(?:Queue|Topic)$|\/head$|^receive(?:Queue|Topic)Messages$/i;
const COMPLETES = /^complete|\/complete$/i;

export const completesBeforeWork: FlowRule = {
  id: "completes-before-work",
  topic: "failure",
  severity: "warning",
  title: "Completes the message before the work",
  why: "A completed message has left the queue. If the run then fails, it is neither delivered again nor dead-lettered.",
  *find(flow) {
    const { triggers, allActions } = flow;
    const work = setOf(allActions.filter(isWork));
    for (const step of triggers.filter((trigger) => work !== NO_STEPS && isServiceBus(trigger, AUTO_COMPLETES))) {
      yield {
        step,
        message: `"${step.name}" completes each message by itself, whatever becomes of the run.`,
        mend: 'Use the trigger marked "peek-lock". End with "Complete the message", and abandon it in the catch.',
      };
    }
    for (const step of allActions.filter((action) => completes(action) && !isOnFailurePath(action))) {
      const later = findIn(work & begunAfter(step), flow);
      if (!later || overlap(work, endedBefore(step))) continue;
      yield {
        step,
        message: `"${step.name}" completes the message before "${later.name}" has run.`,
        mend: `Move "${step.name}" after the work. If that takes longer than the lock lasts, renew the lock.`,
      };
    }
  },
};

function completes(step: Step): boolean {
  return isServiceBus(step, COMPLETES) || onceflowOperationOf(step) === "CompleteJob";
}

function isWork(step: Step): boolean {
  return changesAnotherSystem(step) && !isBookkeeping(step) && !isOnFailurePath(step);
}

function isServiceBus({ operation }: Step, id: RegExp): boolean {
  return operation?.connector.includes("servicebus") === true && id.test(operation.id);
}
