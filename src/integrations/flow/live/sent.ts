import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import type { Answer, Reply } from "../../../wdl/interpreter/index.ts";

/** What came of one call. A message holds no secret, and nothing of the request or the reply. */
export type Sent =
  | { kind: "replied"; reply: Reply }
  /** It has had no effect. With `isFinal`, another try would end in the same way. */
  | { kind: "never-sent"; message: string; isFinal: boolean }
  /** It may have taken effect. `reply` is one that does not tell, such as a gateway's 504. */
  | { kind: "in-doubt"; message: string; reply?: Reply; isFinal?: boolean };

/** As the cloud would see it: the action's retry policy applies, also to a call in doubt. */
export function answerOf(sent: Sent): Answer {
  if (sent.kind === "replied") return sent.reply;
  if (sent.kind === "in-doubt" && sent.reply) return sent.reply;
  return { kind: "no-reply", message: sent.message, isFinal: sent.isFinal ?? false };
}

export function reply(statusCode: number, body: Json = null): Reply {
  return { kind: "reply", statusCode, headers: {}, body };
}

export function errorReply(statusCode: number, code: string, message: string): Reply {
  return reply(statusCode, { error: { code, message } });
}

/** Thrown for a call that Onceflow will not make as it stands. */
export function refusal(problem: string, mend: string): Problem {
  return new Problem({ code: "call-refused", status: 400, problem, mend });
}

/** Thrown when a step towards an operation gets the reply with which the operation ends. */
export class EarlyReply extends Error {
  readonly reply: Reply;

  constructor(early: Reply) {
    super(`A step of the operation was answered with ${early.statusCode}.`);
    this.reply = early;
  }
}
