// Classifies and describes what a handler throws. Errors are recognised by their codes, not with `instanceof`, because
// the handler may have imported the error classes from another copy of Onceflow.
import { OutcomeUnknown, Rejection, RetryLater } from "../../../core/handler.ts";

const REJECTION = new Rejection().code;
const OUTCOME_UNKNOWN = new OutcomeUnknown().code;
const RETRY_LATER = new RetryLater().code;
/** How Node, `fetch` and axios say that no connection was made. */
const NOT_CONNECTED = new Set<unknown>(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);
const MAX_CAUSES = 5;
const STACK_FRAME = /^\s+at .*:\d+:\d+\)?$/;
const NOT_USER_CODE = /node:|node_modules|[\\/]integrations[\\/]handler[\\/]child[\\/]/;

type Thrown = Partial<NodeJS.ErrnoException>;

export function isRejection(error: unknown): boolean {
  return causeChainOf(error)[0]?.code === REJECTION;
}

export function isOutcomeUnknown(error: unknown): boolean {
  return causeChainOf(error).some(({ code }) => code === OUTCOME_UNKNOWN);
}

export function asksForRetry(error: unknown): boolean {
  return causeChainOf(error)[0]?.code === RETRY_LATER;
}

/** Whether the error proves that an effect did not take place. It assumes that the effect is a single call. */
export function showsNoEffect(error: unknown): boolean {
  if (isOutcomeUnknown(error)) return false;
  const neverConnected = causeChainOf(error).some(
    ({ code, syscall }) => syscall === "connect" || NOT_CONNECTED.has(code),
  );
  return neverConnected || asksForRetry(error) || isRejection(error);
}

/**
 * The error's message, its line in the user's code, and its causes. Other properties are left out, as they can hold a
 * request's credentials.
 */
export function describeError(error: unknown): string {
  const lines = causeChainOf(error).map(({ name = "Error", message = "It has no message.", stack }) => {
    const frame = String(stack)
      .split("\n")
      .find((line) => STACK_FRAME.test(line) && !NOT_USER_CODE.test(line));
    return `${name}: ${message}${frame ? `\n${frame}` : ""}`;
  });
  return lines.join("\nCaused by ") || String(error);
}

function causeChainOf(error: unknown): Thrown[] {
  const chain: Thrown[] = [];
  for (let link = error; typeof link === "object" && link && chain.length < MAX_CAUSES; link = (link as Thrown).cause) {
    chain.push(link);
  }
  return chain;
}
