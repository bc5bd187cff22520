import type { Subscription, SubscriptionApi, SubscriptionRequest } from "../../../clients/rest/subscriptions.ts";
import { backoffMs } from "../../../core/backoff.ts";
import { type Clock, HOUR_MS, sleep, WakeSignal } from "../../../core/clock.ts";
import { digest } from "../../../core/crypto.ts";
import type { Watch } from "../../../core/watch.ts";
import type { SourceHealth } from "../health.ts";
import { singleNote } from "../notes.ts";

const SUBSCRIPTION_NOTE = "subscription";
/** The service refuses an expiry past its limit, and judges that by a clock which may be behind ours. */
const SKEW_MARGIN_MS = 600_000;
/** However many lifecycle notices come, two renewals are at least this far apart. */
const MIN_RENEWAL_GAP_MS = 5_000;
/** A drive or a list sends no notice when its subscription is removed. Only a failed renewal shows that. */
const MAX_RENEWAL_GAP_MS = 12 * HOUR_MS;
const RENEWAL_BACKOFF = { firstMs: MIN_RENEWAL_GAP_MS, maxMs: 300_000 };

/** The URL that notices go to, and the secret that they must carry. */
type NoticeEndpoint = Pick<SubscriptionRequest, "notificationUrl" | "clientState">;

/** What a source remembers of its subscriptions, as a stored note. */
interface SubscriptionState {
  /** `terms` is the hash that `termsOf` gives. */
  current?: (Subscription & { terms: string }) | undefined;
  /** Subscriptions that are no longer wanted, and not yet removed. */
  retired: Subscription[];
  /** The URL for which a subscription was requested, until the outcome of that request is known. */
  askedFor?: string | undefined;
}

interface SubscriptionManagerOptions {
  subscriptions: SubscriptionApi;
  /** Undefined when the source wants no subscription. */
  endpoint: NoticeEndpoint | undefined;
  watch: Watch;
  health: SourceHealth;
  clock: Clock;
  /** Called when notices flow again, after a time in which some may have been lost. */
  onResumed(): void;
}

/** Creates, renews and removes a source's subscriptions, so that it has exactly one, or none if it wants none. */
export class SubscriptionManager {
  readonly #options: SubscriptionManagerOptions;
  readonly #bell = new WakeSignal();
  #state: SubscriptionState = { retired: [] };

  constructor(options: SubscriptionManagerOptions) {
    this.#options = options;
  }

  /** Brings the next renewal forward, which also shows whether the subscription still exists. */
  renewNow(): void {
    this.#bell.wake();
  }

  /** Runs until the turn is over. The subscription stays, for the next turn on whichever node. */
  async run(): Promise<void> {
    const { watch, health, clock, onResumed } = this.#options;
    watch.signal.addEventListener("abort", () => this.#bell.wake());
    this.#state = (await watch.note<SubscriptionState>(SUBSCRIPTION_NOTE, SUBSCRIPTION_NOTE)) ?? this.#state;

    for (let failures = 0, mayHaveLostNotices = false; !watch.signal.aborted; ) {
      const previousId = this.#state.current?.id;
      const lead = "It has no sure subscription, so changes may wait for the next timed read.";
      const isKept = await health.attempt("subscription", lead, () => this.#renewOrCreate());
      const isTidy = await health.attempt("old-subscription", "It cannot remove a subscription.", () =>
        this.#removeRetired(),
      );
      const { current } = this.#state;
      health.expiresAt = current?.expiresAt ?? null;
      if (isKept && current && (mayHaveLostNotices || current.id !== previousId)) onResumed();
      failures = isKept && isTidy ? 0 : failures + 1;

      const notBefore = clock.elapsed() + MIN_RENEWAL_GAP_MS;
      const waitMs = failures > 0 ? backoffMs(RENEWAL_BACKOFF, failures) : renewalWaitMs(current, clock.now());
      const isWoken = await this.#bell.sleep(clock, waitMs);
      if (clock.elapsed() < notBefore) await sleep(clock, notBefore - clock.elapsed(), watch.signal);
      mayHaveLostNotices = isWoken || !isKept;
    }
  }

  async #renewOrCreate(): Promise<void> {
    const { subscriptions, endpoint } = this.#options;
    if (!endpoint) return this.#unsubscribe();
    const resource = await subscriptions.resource();
    await this.#retireUnless(termsOf(endpoint, resource));

    const { current } = this.#state;
    if (current) {
      const expiresAt = await subscriptions.renew(current, this.#latestExpiry());
      await this.#save({ current: expiresAt === undefined ? undefined : { ...current, expiresAt } });
    }
    if (!this.#state.current) await this.#create(endpoint, resource);
  }

  async #unsubscribe(): Promise<void> {
    await this.#retireUnless(undefined);
    if (this.#state.askedFor === undefined) return;
    await this.#removeLeftovers();
    await this.#save({ askedFor: undefined });
  }

  /** Retires the current subscription, unless it has these terms and has not expired. */
  async #retireUnless(terms: string | undefined): Promise<void> {
    const { current, retired } = this.#state;
    if (!current || (current.terms === terms && current.expiresAt > this.#options.clock.now())) return;
    await this.#save({ current: undefined, retired: [...retired, current] });
  }

  async #create(endpoint: NoticeEndpoint, resource: string): Promise<void> {
    const { notificationUrl } = endpoint;
    await this.#removeLeftovers();
    await this.#save({ askedFor: notificationUrl });
    const request = { ...endpoint, resource, expiresAt: this.#latestExpiry() };
    const { id, expiresAt } = await this.#options.subscriptions.create(request);
    const current = { id, expiresAt, resource, notificationUrl, terms: termsOf(endpoint, resource) };
    await this.#save({ current, askedFor: undefined });
  }

  /**
   * A crash, a lost reply or a new database may have left a subscription that is not in the note. It is removed and not
   * adopted, since the service does not give its secret back.
   */
  async #removeLeftovers(): Promise<void> {
    const { subscriptions, endpoint } = this.#options;
    const { askedFor, retired } = this.#state;
    const isOurs = ({ id, notificationUrl }: Subscription): boolean =>
      [endpoint?.notificationUrl, askedFor].includes(notificationUrl) || retired.some((old) => old.id === id);
    for (const leftover of (await subscriptions.list()).filter(isOurs)) await subscriptions.remove(leftover);
  }

  /** A subscription that cannot be removed is tried again until it has expired. */
  async #removeRetired(): Promise<void> {
    const { subscriptions, clock } = this.#options;
    for (const old of this.#state.retired) {
      if (old.expiresAt > clock.now()) await subscriptions.remove(old);
      await this.#save({ retired: this.#state.retired.filter((other) => other !== old) });
    }
  }

  #latestExpiry(): number {
    const { subscriptions, clock } = this.#options;
    return clock.now() + subscriptions.maxLifetimeMs - SKEW_MARGIN_MS;
  }

  async #save(changes: Partial<SubscriptionState>): Promise<void> {
    const state = { ...this.#state, ...changes };
    await this.#options.watch.commit([], [singleNote(SUBSCRIPTION_NOTE, state)]);
    this.#state = state;
  }
}

/** A hash of everything whose change calls for a new subscription. Being a hash, it does not give away the secret. */
function termsOf({ notificationUrl, clientState }: NoticeEndpoint, resource: string): string {
  return digest(JSON.stringify([notificationUrl, clientState, resource]));
}

/** Half of the subscription's remaining life, which leaves the other half for retries. */
function renewalWaitMs(current: Subscription | undefined, now: number): number {
  return Math.min(current ? Math.max(0, current.expiresAt - now) / 2 : Infinity, MAX_RENEWAL_GAP_MS);
}
