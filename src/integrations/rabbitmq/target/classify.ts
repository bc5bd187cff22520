import type { Outcome } from "../../../core/job.ts";
import type { Problem } from "../../../core/problem.ts";
import { LOGIN_REFUSED, refusalOf } from "../client/problems.ts";
import type { Confirmation } from "../client/publisher.ts";
import type { RabbitMqTargetSettings } from "./settings.ts";

export const BLOCKED: Outcome = {
  kind: "transient",
  detail: "Nothing was sent: RabbitMQ is short of memory or disk, and takes no messages.",
  trouble: "unreachable",
};

const DECLINED = "RabbitMQ declined the message, as it does when a queue is full.";

export function neverSent({ code, message }: Problem): Outcome {
  return { kind: "transient", detail: message, trouble: code === LOGIN_REFUSED ? "unauthorized" : "unreachable" };
}

export function outcomeOfConfirmation(
  confirmation: Confirmation,
  { queue, exchange }: RabbitMqTargetSettings,
): Outcome {
  switch (confirmation.kind) {
    case "taken":
      return { kind: "done", detail: "RabbitMQ confirmed the message." };
    case "declined":
      // An exchange declines a message that one of its queues has no room for, and the others keep their copies.
      return queue
        ? { kind: "transient", detail: DECLINED }
        : { kind: "unknown", detail: `${DECLINED} The exchange's other queues may have it.` };
    case "unroutable": {
      const detail = queue
        ? `RabbitMQ does not have the queue ${queue}. Create it, and reprocess the job.`
        : `The exchange ${exchange} routed the message to no queue. Bind one, and reprocess the job.`;
      return { kind: "permanent", detail };
    }
    case "closed": {
      const refused = refusalOf(confirmation.error, `the exchange ${exchange ?? "amq.default"}`, "write on it");
      if (refused) return { kind: "permanent", detail: refused.message };
      return { kind: "unknown", detail: "The connection was lost before RabbitMQ had confirmed the message." };
    }
  }
}
