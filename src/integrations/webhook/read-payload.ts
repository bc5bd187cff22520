import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import type { HookRequest } from "../../core/source.ts";

const FORM_TYPE = /^application\/x-www-form-urlencoded\s*(?:;|$)/i;
const OPENS_AS_JSON = /^\s*[[{]/;

type RawMessage = Pick<HookRequest, "body" | "headers">;

/**
 * The body under its declared type. JSON that comes with no type, or with the form type that `curl -d` gives it, is
 * labelled as JSON: otherwise its id would go unseen, and neither a condition nor a flow could read it.
 */
export function readPayload(message: RawMessage): Payload {
  const declared = message.headers["content-type"] || null;
  return (seemsMislabelled(message) ? asJson(message.body) : undefined) ?? new Payload(message.body, declared);
}

/** Call `readPayload` as soon as this resolves, and it has the value of a large body at once. */
export function decodeAhead(message: RawMessage): Promise<void> {
  const type = seemsMislabelled(message) ? "application/json" : message.headers["content-type"] || null;
  return new Payload(message.body, type).decodeAhead();
}

function seemsMislabelled({ body, headers }: RawMessage): boolean {
  const declared = headers["content-type"];
  return (!declared || FORM_TYPE.test(declared)) && OPENS_AS_JSON.test(body.toString("utf8", 0, 64));
}

function asJson(body: Buffer): Payload | undefined {
  try {
    const payload = new Payload(body, "application/json");
    return payload.value === null ? undefined : payload;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
