import { causeOf } from "../../../clients/http/cause.ts";
import { Problem } from "../../../core/problem.ts";

/** Each fault's cause, as a clause, and its fix. */
const FAILURES = {
  unauthorized: [
    "the credential was refused, or lacks a right",
    "Check the key or secret, and the namespace's firewall. A source needs Listen or the role Azure Service Bus " +
      "Data Receiver; a target needs Send or Azure Service Bus Data Sender.",
  ],
  missing: ["it does not exist", "Create it, or correct its name."],
  disabled: ["it is disabled", "Set its status to Active."],
  full: ["it is full, or a quota of the namespace is used up", "Take messages out of it, or raise its size."],
  busy: ["the namespace is throttling", "Send less, or give the namespace more capacity."],
  "too-large": ["the message is larger than it takes", "Send less in one message, or use the Premium tier."],
  "needs-sessions": ["it requires sessions", "Set sessions: true on a source, or sessionId on a target."],
  "no-sessions": ["it does not have sessions", "Remove sessions from the source."],
  refused: ["it refused the request", "Check the entity's settings and the message's properties."],
  broken: ["the service reported an error of its own", "Check the service's health."],
  "lock-lost": ["a lock ran out", "Raise its lock duration if this recurs."],
  silent: ["it gave no answer in time", "Check the network, port 5671 and the service's health."],
  disconnected: [
    "the connection failed",
    "Check the namespace's name, the network, port 5671 and the service's health.",
  ],
} as const;

export type Fault = keyof typeof FAILURES;

const KIND_BY_CODE: Record<string, Fault> = {
  UnauthorizedAccess: "unauthorized",
  MessagingEntityNotFound: "missing",
  MessagingEntityDisabled: "disabled",
  QuotaExceeded: "full",
  ServiceBusy: "busy",
  SenderBusyError: "busy",
  MessageSizeExceeded: "too-large",
  InvalidOperationError: "refused",
  ArgumentError: "refused",
  ArgumentOutOfRangeError: "refused",
  InternalServerError: "broken",
  MessageLockLost: "lock-lost",
  SessionLockLost: "lock-lost",
  SessionCannotBeLocked: "lock-lost",
  ServiceTimeout: "silent",
};

/** It keeps nothing of the SDK's error, whose words may quote a token or a message. */
export class BusFailure extends Problem {
  readonly fault: Fault;

  constructor(address: string, fault: Fault, cause: string = FAILURES[fault][0]) {
    const problem = `Service Bus at ${address} cannot be used: ${cause}.`;
    super({ code: "service-bus-failed", status: 503, problem, mend: FAILURES[fault][1] });
    this.fault = fault;
  }
}

export function failureOf(address: string, thrown: unknown): BusFailure {
  if (thrown instanceof BusFailure) return thrown;
  // A host with several addresses fails once for each.
  const error: Error & { code?: string } = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  // The SDK moves a code that it has no name for into the message.
  const code = error.code === "GeneralError" ? error.message.match(/^(\w+): /)?.[1] : error.code;
  const fault = KIND_BY_CODE[code ?? ""];
  if (!fault) return new BusFailure(address, "disconnected", causeOf(Object.assign(new Error(), { code })));
  return new BusFailure(address, fault === "refused" ? refusalIn(error.message) : fault);
}

/** These share one code, and differ only in their words. */
function refusalIn(words: string): Fault {
  if (/does not require sessions/i.test(words)) return "no-sessions";
  return /requires sessions|SessionId was not set/i.test(words) ? "needs-sessions" : "refused";
}
