// Turns refused requests into concerns, and decides when such a concern has ended.
import { hash } from "node:crypto";
import { HOUR_MS } from "../../core/clock.ts";
import { getOrMake } from "../../core/collections.ts";
import type { Concern } from "../../core/concern.ts";
import type { Observer } from "../../core/observer.ts";
import type { ProblemDetails } from "../../core/problem.ts";
import { keyOfRefusal, type RefusalName, type RefusalRecord } from "../../store/monitoring/index.ts";
import type { Store } from "../../store/store.ts";
import { formatCount } from "../format.ts";
import type { NamePlan } from "../names.ts";
import type { ServiceStats } from "../stats.ts";

/** The reason that is stored for a request to `/hooks/<name>` when no source takes events under that name. */
const NO_HOOK = "no-hook";
const MAX_SENDERS = 16;
const MAX_STRAY_REQUESTS = 2;

/**
 * How long the concern lasts after the last refused request. It depends on whose requests have succeeded since: those
 * of every refused sender, only of other senders, or of nobody. Only the first proves a fix. The longer times end the
 * concern if a refused sender has changed its address or has gone away.
 */
const CONCERN_LASTS_MS = { senderPassed: 30_000, othersPassed: HOUR_MS, nobodyPassed: 25 * HOUR_MS };

/** Fixed sentences for each reason to refuse a request. The error's own text may quote the request, so is not used. */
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

const REASON_BY_CODE = new Map<string | number | undefined, RefusalReason>(
  Object.entries(REASONS).flatMap(([reason, { codes }]) => codes.map((code) => [code, reason as RefusalReason])),
);

/** The requests that one source has refused for one reason since this node last wrote to the store. */
interface RefusalUpdate extends RefusalName {
  count: number;
  /**
   * Senders, as hashes of address and user agent, that were `refused`, and those that have `passed` after a refusal.
   */
  refused: Set<string>;
  passed: Set<string>;
  /** Whether any request succeeded after the last refusal. */
  hasPassed: boolean;
}

/** Gives text that identifies a sender, such as its address and user agent. Only a hash of the text is kept. */
type IdentifySender = () => string;

interface RefusalTrackerOptions extends Pick<NamePlan, "presentSource"> {
  store: Pick<Store, "monitoring" | "now">;
  observer: Observer;
  /** Whether a source takes events at `/hooks/<name>`. */
  hasHook(name: string): boolean;
}

interface ReasonDescription {
  /** Completes the sentence "The source refuses a sender, as …". */
  why: string;
  mend: string;
  /** The problem codes that have this reason. A number is an HTTP status, which decides if no reason lists the code. */
  codes: (string | number)[];
  /** Browsers, scanners and lost connections cause such refusals now and then, so the first few need no action. */
  isOftenStray?: true;
}

type RefusalReason = keyof typeof REASONS;

/**
 * Tracks the senders that sources refuse. A request costs no write: counts are kept in memory, and `sync` adds them to
 * the store, in one row for each source and reason.
 */
export class RefusalTracker {
  readonly #options: RefusalTrackerOptions;
  /** The updates that `sync` has yet to write, by source and reason. */
  #unwritten = new Map<string, RefusalUpdate>();
  /** The stored refusals, as of the last `sync`, whose concern a successful request could still make end sooner. */
  #active: RefusalRecord[] = [];

  constructor(options: RefusalTrackerOptions) {
    this.#options = options;
  }

  /** `source` is null for a request to the API that was refused before it named a source. */
  recordRefusal(source: string | null, problem: ProblemDetails, sender: IdentifySender): void {
    if (source !== null) this.#options.observer.requestRefused(source, problem.code);
    const reason = reasonOf(problem);
    if (reason) this.#count({ source, reason }, sender);
  }

  /**
   * Records a request for `/hooks/<name>` where no source takes events. Only the name of a past or present source is
   * recorded, so that outsiders cannot fill the store with made-up names.
   */
  recordMissingHook(name: string, sender: IdentifySender): void {
    if (this.#options.presentSource(name) !== undefined) this.#count({ source: name, reason: NO_HOOK }, sender);
  }

  /** Records a request that succeeded. This runs for every event, so it returns at once if nothing was refused. */
  recordSuccess(source: string | null, sender: IdentifySender): void {
    if (this.#active.length === 0 && this.#unwritten.size === 0) return;
    const affected = [...this.#active, ...this.#unwritten.values()].filter(
      (refusal) => refusal.source === source || refusal.reason === NO_HOOK,
    );
    if (affected.length === 0) return;
    const senderHash = hashSender(sender);
    for (const refusal of affected) {
      const wasRefused = "refused" in refusal ? refusal.refused.has(senderHash) : refusal.senders?.includes(senderHash);
      // A success always counts if this sender was refused before, even at another source: the sender may have
      // corrected its URL. The success of any other sender only shows that the refusing source works, which needs
      // recording once.
      if (!wasRefused && (refusal.hasPassed || refusal.source !== source)) continue;
      const update = this.#updateFor(refusal);
      update.hasPassed = true;
      if (wasRefused) update.passed.add(senderHash);
    }
  }

  /**
   * Writes this node's counts to the store, and reads those of all nodes. A failed write is retried at the next call.
   */
  async sync(): Promise<void> {
    const { store } = this.#options;
    const { refusals } = store.monitoring;
    for (const [key, update] of [...this.#unwritten]) {
      // Requests keep coming during the write, so put this refusal in `#active`, where `recordSuccess` will find it.
      this.#unwritten.delete(key);
      const pending = applyUpdate(undefined, update, 0);
      if (pending) this.#active.push(pending);
      try {
        await refusals.change(update, (stored, now) => applyUpdate(stored, update, now));
      } catch (error) {
        this.#active = [];
        if (!this.#unwritten.has(key)) this.#unwritten.set(key, update);
        throw error;
      }
    }

    const stored = await refusals.list();
    const now = stored.length > 0 ? await store.now() : 0;
    this.#active = stored.filter(
      (refusal) => isActive(refusal, now) && !(refusal.hasPassed && !refusal.senders?.length),
    );
    for (const refusal of stored.filter((refusal) => isForgotten(refusal, now))) {
      await refusals.change(refusal, (latest) => (latest && !isForgotten(latest, now) ? latest : undefined));
    }
  }

  async concerns({ sources, now }: ServiceStats): Promise<Concern[]> {
    const { store, hasHook, presentSource } = this.#options;
    const active = (await store.monitoring.refusals.list()).filter((refusal) => isActive(refusal, now));
    return active.flatMap((refusal) => {
      const { source, reason } = refusal;
      if (source === null) return refusalConcern(refusal);
      if (reason === NO_HOOK) return hasHook(source) ? [] : missingHookConcern(refusal, presentSource(source) ?? null);
      return sources.some(({ name }) => name === source) ? refusalConcern(refusal) : [];
    });
  }

  #count(name: RefusalName, sender: IdentifySender): void {
    const update = this.#updateFor(name);
    const senderHash = hashSender(sender);
    update.count++;
    update.hasPassed = false;
    update.passed.delete(senderHash);
    // Keep one sender more than MAX_SENDERS, so that `withRefused` can tell that there are too many to store.
    if (update.refused.size <= MAX_SENDERS) update.refused.add(senderHash);
  }

  #updateFor({ source, reason }: RefusalName): RefusalUpdate {
    const key = keyOfRefusal({ source, reason });
    return getOrMake(this.#unwritten, key, () => ({
      source,
      reason,
      count: 0,
      hasPassed: false,
      refused: new Set(),
      passed: new Set(),
    }));
  }
}

function concernEndsAt({ lastAt, senders, hasPassed, relapseMs }: RefusalRecord): number {
  if (!hasPassed) return lastAt + CONCERN_LASTS_MS.nobodyPassed;
  const lastsMs = senders?.length === 0 ? CONCERN_LASTS_MS.senderPassed : CONCERN_LASTS_MS.othersPassed;
  // `relapseMs` is the longest gap between two refusals with a success in between. Wait twice that long, or a sender
  // that is refused only now and then would make the concern come and go.
  return lastAt + Math.max(lastsMs, 2 * relapseMs);
}

function isActive(refusal: RefusalRecord, now: number): boolean {
  return now < concernEndsAt(refusal);
}

/** A refusal stays stored for an hour after its concern ends, so that a new refusal can be seen to be a repeat. */
function isForgotten(refusal: RefusalRecord, now: number): boolean {
  return now >= concernEndsAt(refusal) + HOUR_MS;
}

function applyUpdate(stored: RefusalRecord | undefined, update: RefusalUpdate, now: number): RefusalRecord | undefined {
  const refusal = update.count > 0 ? withRefused(stored, update, now) : stored;
  if (!refusal) return undefined;
  const senders = refusal.senders?.filter((sender) => !update.passed.has(sender)) ?? null;
  return { ...refusal, senders, hasPassed: refusal.hasPassed || update.hasPassed };
}

function withRefused(
  stored: RefusalRecord | undefined,
  { source, reason, count, refused }: RefusalUpdate,
  now: number,
): RefusalRecord {
  const earlier = stored && isActive(stored, now) ? stored : { count: 0, since: now, senders: [] };
  const senders = earlier.senders && [...new Set([...earlier.senders, ...refused])];
  const gapMs = now - (stored?.lastAt ?? now);
  const relapseMs = Math.max(stored?.relapseMs ?? 0, stored?.hasPassed ? gapMs : 0);
  return {
    source,
    reason,
    count: earlier.count + count,
    since: earlier.since,
    lastAt: now,
    senders: senders && senders.length <= MAX_SENDERS ? senders : null,
    hasPassed: false,
    relapseMs: gapMs <= HOUR_MS ? relapseMs : 0,
  };
}

/** `currentName` is null if the source has been removed. */
function missingHookConcern({ source: name, count, since }: RefusalRecord, currentName: string | null): Concern {
  let [why, mend] = ["has been removed", "Stop the sender, give it another address, or put the source back."];
  if (currentName === name)
    [why, mend] = ["has no hook", "Give the sender another address, or the source another type."];
  else if (currentName)
    [why, mend] = [`is now ${currentName}`, `Give the sender the new address, or add "formerly: ${name}".`];
  return {
    kind: "refusals",
    id: `${NO_HOOK}/${name}`,
    source: currentName ?? undefined,
    needsAction: true,
    text: `A sender posts to /hooks/${name}, but that source ${why}. Onceflow has refused ${formatCount(count, "request")} there. ${mend}`,
    since,
  };
}

function refusalConcern({ source, reason, count, since }: RefusalRecord): Concern {
  const { why, mend, isOftenStray } = describeReason(reason);
  const who = source === null ? "The API refuses a sender of events" : `${source} refuses a sender`;
  return {
    kind: "refusals",
    id: reason,
    source: source ?? undefined,
    needsAction: !isOftenStray || count > MAX_STRAY_REQUESTS,
    text: `${who}, as ${why}. It has refused ${formatCount(count, "request")} for this reason. ${mend}`,
    since,
  };
}

function hashSender(sender: IdentifySender): string {
  return hash("sha256", sender(), "base64url").slice(0, 16);
}

/** Undefined for a full disk, which is a concern of its own. */
function reasonOf({ code, status }: ProblemDetails): RefusalReason | undefined {
  if (code === "disk-low") return undefined;
  return REASON_BY_CODE.get(code) ?? REASON_BY_CODE.get(status) ?? "malformed";
}

function describeReason(reason: string): ReasonDescription {
  return REASONS[reason as RefusalReason] ?? REASONS.malformed;
}
