import { hash } from "node:crypto";
import type { Concern } from "../../core/concern.ts";
import type { Observer } from "../../core/observer.ts";
import type { ProblemDetails } from "../../core/problem.ts";
import { keyOfRefusal, type Refusal, type RefusalName } from "../../store/monitoring/index.ts";
import type { Store } from "../../store/store.ts";
import type { Naming } from "../names.ts";
import type { ServiceStats } from "../vitals.ts";
import {
  applyUpdate,
  isActive,
  isForgotten,
  MOST_SENDERS,
  missingHookConcern,
  NO_HOOK,
  type RefusalUpdate,
  refusalConcern,
} from "./refusal.ts";
import { reasonOf } from "./refusal-reasons.ts";

/** Whatever tells one sender from another, such as its address and its program. Only a digest of it is kept. */
type IdentifySender = () => string;

export interface RefusalTrackerOptions extends Pick<Naming, "presentSource"> {
  store: Pick<Store, "monitoring" | "now">;
  observer: Observer;
  /** Whether events are taken at `/hooks/` and this name. */
  hasHook(name: string): boolean;
}

/**
 * Keeps track of the senders that sources refuse. A request costs no write: this node adds what it has seen to the
 * store once in a round, one row for each source and reason. A source that refuses nobody pays for one lookup.
 */
export class Refusals {
  readonly #options: RefusalTrackerOptions;
  /** By key: what is not yet written. */
  #seen = new Map<string, RefusalUpdate>();
  /** As of the last round: the stored refusals that a request could still help to end. */
  #open: Refusal[] = [];

  constructor(options: RefusalTrackerOptions) {
    this.#options = options;
  }

  refused(source: string | null, problem: ProblemDetails, sender: IdentifySender): void {
    if (source !== null) this.#options.observer.requestRefused(source, problem.code);
    const reason = reasonOf(problem);
    if (reason) this.#count({ source, reason }, sender);
  }

  /** Hears of an event for a name that has no hook. Only a name that a configuration has had is kept, never an outsider's. */
  misaddressed(name: string, sender: IdentifySender): void {
    if (this.#options.presentSource(name) !== undefined) this.#count({ source: name, reason: NO_HOOK }, sender);
  }

  passed(source: string | null, sender: IdentifySender): void {
    if (this.#open.length === 0 && this.#seen.size === 0) return;
    const mayEnd = [...this.#open, ...this.#seen.values()].filter(
      (one) => one.source === source || one.reason === NO_HOOK,
    );
    if (mayEnd.length === 0) return;
    const digest = digestOf(sender);
    for (const one of mayEnd) {
      const wasRefused = "refused" in one ? one.refused.has(digest) : one.senders?.includes(digest);
      // A missing hook is fixed when its own sender gets through anywhere. What others do elsewhere says nothing.
      if (!wasRefused && (one.hasPassed || one.source !== source)) continue;
      const seen = this.#sightingOf(one);
      seen.hasPassed = true;
      if (wasRefused) seen.passed.add(digest);
    }
  }

  /** Writes what this node has seen, and learns what the others have. What cannot be written waits for the next round. */
  async sync(): Promise<void> {
    const { store } = this.#options;
    const { refusals } = store.monitoring;
    for (const [key, seen] of [...this.#seen]) {
      // Requests go on during the write, and must find the refusal that it is about to store.
      this.#seen.delete(key);
      const coming = applyUpdate(undefined, seen, 0);
      if (coming) this.#open.push(coming);
      try {
        await refusals.change(seen, (stored, now) => applyUpdate(stored, seen, now));
      } catch (error) {
        this.#open = [];
        if (!this.#seen.has(key)) this.#seen.set(key, seen);
        throw error;
      }
    }

    const stored = await refusals.list();
    const now = stored.length > 0 ? await store.now() : 0;
    this.#open = stored.filter((refusal) => isActive(refusal, now) && !(refusal.hasPassed && !refusal.senders?.length));
    for (const refusal of stored.filter((one) => isForgotten(one, now))) {
      await refusals.change(refusal, (present) => (present && !isForgotten(present, now) ? present : undefined));
    }
  }

  async concerns({ sources, now }: ServiceStats): Promise<Concern[]> {
    const { store, hasHook, presentSource } = this.#options;
    const standing = (await store.monitoring.refusals.list()).filter((refusal) => isActive(refusal, now));
    return standing.flatMap((refusal) => {
      const { source, reason } = refusal;
      if (source === null) return refusalConcern(refusal);
      if (reason === NO_HOOK) return hasHook(source) ? [] : missingHookConcern(refusal, presentSource(source) ?? null);
      return sources.some(({ name }) => name === source) ? refusalConcern(refusal) : [];
    });
  }

  #count(name: RefusalName, sender: IdentifySender): void {
    const seen = this.#sightingOf(name);
    const digest = digestOf(sender);
    seen.count++;
    seen.hasPassed = false;
    seen.passed.delete(digest);
    // One more than is stored shows that there are too many.
    if (seen.refused.size <= MOST_SENDERS) seen.refused.add(digest);
  }

  #sightingOf({ source, reason }: RefusalName): RefusalUpdate {
    const key = keyOfRefusal({ source, reason });
    const seen = this.#seen.get(key) ?? {
      source,
      reason,
      count: 0,
      refused: new Set(),
      passed: new Set(),
      hasPassed: false,
    };
    this.#seen.set(key, seen);
    return seen;
  }
}

function digestOf(sender: IdentifySender): string {
  return hash("sha256", sender(), "base64url").slice(0, 16);
}
