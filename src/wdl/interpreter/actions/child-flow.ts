import type { Flow } from "../../definitions/model.ts";
import { objectAt, valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import type { ActionOutcome } from "../result.ts";
import { type ChildRun, unlessInterrupted } from "../run-state.ts";
import type { Answer, Reply } from "../world.ts";
import { withTimeout } from "./exchange.ts";
import { withRetries } from "./retry.ts";

const ACCEPTED: Reply = { kind: "reply", statusCode: 202, headers: {}, body: null };
const NO_RESPONSE: Reply = {
  kind: "reply",
  statusCode: 502,
  headers: {},
  body: { error: { code: "NoResponse", message: "The child flow ended without a response." } },
};

/** As in the cloud, a child flow that fails without a response is started again under the retry policy. */
export function childFlow(execution: Execution): Promise<ActionOutcome> {
  const { flow, step, run } = execution;
  const written = execution.takeInputs();
  const request = { headers: objectAt(written, "headers"), body: valueAt(written, "body") ?? null };

  function send(signal: AbortSignal): Promise<Answer> {
    const key = `${execution.key}#${execution.calls + 1}`;
    const child = run.family.startChild({ flow, step, key }, run, request);
    if (!child) return execution.call("foreign", request, signal);
    execution.countCall();
    execution.child = child.result;
    return unlessInterrupted(signal, () => answerOf(child));
  }

  if (run.family.world.startsChildOnce) return withTimeout(execution, send);
  return withTimeout(execution, (signal) => withRetries(execution, signal, () => send(signal)));
}

async function answerOf(child: ChildRun): Promise<Answer> {
  if (!responds(child.flow)) return ACCEPTED;
  const response = await child.response;
  return response ? { kind: "reply", ...response } : NO_RESPONSE;
}

function responds({ allActions }: Flow): boolean {
  return allActions.some(({ type }) => type === "Response");
}
