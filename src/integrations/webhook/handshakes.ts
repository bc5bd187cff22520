// Before they deliver, some senders ask whether the endpoint wants their events. Such a request makes no event.
import type { Trigger } from "../../core/event.ts";
import { asName, member } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import type { HookReply } from "../../core/source.ts";
import type { HandshakeSettings, WebhookSettings } from "./settings.ts";

const ALLOW = { allow: "POST, OPTIONS" };

/**
 * Answers the CloudEvents handshake. The status is always 200: the `webhook-allowed-*` headers are what gives consent.
 */
export function answerOptions(headers: Record<string, string>, { origins }: HandshakeSettings): HookReply {
  const origin = headers["webhook-request-origin"];
  if (!origin || !isListed(origin, origins)) return { status: 200, headers: ALLOW };
  return { status: 200, headers: { ...ALLOW, "webhook-allowed-origin": origin, "webhook-allowed-rate": "*" } };
}

/** The answer to a handshake that comes by POST, or undefined if the request is not one. */
export function answerValidation(trigger: Trigger, { auth, handshake }: WebhookSettings): HookReply | undefined {
  if (trigger.headers["aeg-event-type"] === "SubscriptionValidation") return answerEventGrid(trigger, handshake);
  if (auth.type !== "slack" || member(trigger.payload.value, "type") !== "url_verification") return undefined;

  const challenge = asName(member(trigger.payload.value, "challenge"));
  if (!challenge) throw incompleteHandshake("challenge");
  return { status: 200, body: { challenge } };
}

function answerEventGrid({ headers, payload }: Trigger, { subscriptions }: HandshakeSettings): HookReply {
  if (!isListed(headers["aeg-subscription-name"] ?? "", subscriptions)) {
    throw new Problem({
      code: "subscription-not-allowed",
      status: 403,
      problem: "This source does not expect the subscription named in aeg-subscription-name.",
      mend: "Add its name to the source's handshake.subscriptions.",
    });
  }
  const event = Array.isArray(payload.value) ? payload.value[0] : undefined;
  const validationResponse = asName(member(member(event, "data"), "validationCode"));
  if (!validationResponse) throw incompleteHandshake("data.validationCode");
  return { status: 200, body: { validationResponse } };
}

function isListed(name: string, list: string[] | undefined): boolean {
  return list?.some((listed) => listed.toLowerCase() === name.toLowerCase()) ?? true;
}

function incompleteHandshake(missing: string): Problem {
  return new Problem({
    code: "invalid-handshake",
    status: 400,
    problem: `The handshake has no ${missing}.`,
    mend: "Send the value that the reply is to repeat.",
  });
}
