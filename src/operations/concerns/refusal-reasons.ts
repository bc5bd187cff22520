// The reasons for which a source refuses a request, in fixed sentences. A problem's own text may quote the request, so
// a concern never uses that text.
import type { ProblemDetails } from "../../core/problem.ts";

interface ReasonDescription {
  /** Completes the sentence "The source refuses a sender, as …". */
  why: string;
  mend: string;
  /**
   * The problem codes that have this reason, and the HTTP statuses that have it when a problem's code is not listed.
   */
  codes: (string | number)[];
  /** Browsers, scanners and lost connections cause such refusals now and then, so the first few need no action. */
  isOftenStray?: true;
}

const REASONS = {
  signature: {
    why: "the signature is wrong or too old",
    mend: "Check that both sides have the same secret, and the right time.",
    codes: ["signature-mismatch", "signature-expired"],
  },
  credential: {
    why: "the signature or token is missing",
    mend: "Check that the sender proves itself in the way that the source expects.",
    codes: ["credential-missing"],
  },
  token: {
    why: "the token or password is not valid",
    mend: "Check the sender's credential, and what it is allowed.",
    codes: [401, 403],
  },
  address: {
    why: "its address is not on the allow list",
    mend: "The log gives the address.",
    codes: ["address-not-allowed"],
  },
  certificate: {
    why: "it shows no valid client certificate",
    mend: "Check the sender's certificate.",
    codes: ["client-certificate-required"],
  },
  subscription: {
    why: "the notice or handshake is for a subscription that is not the source's",
    mend: "Correct or remove that subscription.",
    codes: ["foreign-notice", "subscription-not-allowed"],
  },
  contract: {
    why: "the event breaks the contract",
    mend: "The log and the answer to the sender say how.",
    codes: ["contract-broken"],
  },
  size: {
    why: "the size of the request is above the limit",
    mend: "Raise the source's maxSize, or have less sent at once.",
    codes: [413, 431],
  },
  malformed: {
    why: "the body is malformed, or not in the form that is expected",
    mend: "The log and the answer to the sender say how.",
    codes: [400, 415, 422],
  },
  name: {
    why: "the request names no source of the type api",
    mend: "Correct the name in the flow, or add the source.",
    codes: ["unknown-source"],
  },
  method: {
    why: "the method is not POST",
    mend: "Have events sent by POST.",
    codes: [405],
    isOftenStray: true,
  },
  slow: {
    why: "the request does not arrive in time",
    mend: "Check the network and the proxy.",
    codes: [408],
    isOftenStray: true,
  },
  rate: {
    why: "the rate is above the source's limit",
    mend: "Raise its rate, or slow the sender.",
    codes: ["rate-exceeded"],
  },
  backlog: {
    why: "a backlog is full",
    mend: "Let the route's queue drain, or raise its maxBacklog.",
    codes: ["backlog-full", "busy"],
  },
  unavailable: {
    why: "Onceflow cannot check or store the request",
    mend: "The log says why.",
    codes: [503],
  },
} satisfies Record<string, ReasonDescription>;

type RefusalReason = keyof typeof REASONS;

const REASON_BY_CODE = new Map<string | number | undefined, RefusalReason>(
  Object.entries(REASONS).flatMap(([reason, { codes }]) => codes.map((code) => [code, reason as RefusalReason])),
);

/** Undefined for a full disk, which is a concern of its own. */
export function reasonOf({ code, status }: ProblemDetails): RefusalReason | undefined {
  if (code === "disk-low") return undefined;
  return REASON_BY_CODE.get(code) ?? REASON_BY_CODE.get(status) ?? "malformed";
}

export function describeReason(reason: string): ReasonDescription {
  return REASONS[reason as RefusalReason] ?? REASONS.malformed;
}
