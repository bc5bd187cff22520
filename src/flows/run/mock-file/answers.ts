import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import type { Answer, Call } from "../../../wdl/interpreter/index.ts";
import { stepsNamed } from "./names.ts";
import type { MockCase, MockReply } from "./schema.ts";

/** How long both services wait for the answer to one request. */
const REQUEST_TIMEOUT_MS = 120_000;

const FAILURES = {
  connection: { kind: "no-reply", message: "The connection failed, as the mock file says." },
  timeout: { kind: "no-reply", message: "No answer came, as the mock file says.", afterMs: REQUEST_TIMEOUT_MS },
} as const;

/** Gives each action its replies in turn, over all passes, retries and polls. The last one repeats. */
export class Answers {
  readonly #replies: Map<Step, MockReply[]>;
  readonly #turns = new Map<Step, number>();

  constructor(actions: MockCase["actions"], family: Flow[]) {
    const written = Object.entries(actions ?? {});
    this.#replies = new Map(
      written.flatMap(([name, replies]) => stepsNamed(name, family).map((step) => [step, replies] as const)),
    );
  }

  get steps(): Step[] {
    return [...this.#replies.keys()];
  }

  to({ step, kind }: Call): (Answer & { afterMs?: number }) | undefined {
    const replies = this.#replies.get(step);
    // What a test of a webhook action is about is the callback, not the subscription.
    if (!replies || (step.type === "HttpWebhook" && kind !== "callback")) return undefined;
    const turn = this.#turns.get(step) ?? 0;
    this.#turns.set(step, turn + 1);
    const { statusCode = 200, headers = {}, body = null, fail, after } = replies[turn] ?? replies.at(-1) ?? {};
    const answer = fail ? FAILURES[fail] : { kind: "reply" as const, statusCode, headers, body };
    return after === undefined ? answer : { ...answer, afterMs: after };
  }
}
