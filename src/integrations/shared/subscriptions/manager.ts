import type { Subscription, SubscriptionApi, SubscriptionRequest } from "../../../clients/rest/subscriptions.ts";
import { backoffMs } from "../../../core/backoff.ts";
import { type Clock, HOUR_MS, sleep, WakeSignal } from "../../../core/clock.ts";
import { digest } from "../../../core/crypto.ts";
import type { Watch } from "../../../core/watch.ts";
import type { SourceHealth } from "../health.ts";
import { singleNote } from "../notes.ts";

const SUBSCRIPTION_NOTE = "subscription";
/** Taken off the longest lifetime. Microsoft refuses an expiry past its limit, and its clock may be behind ours. */
const SKEW_MARGIN_MS = 600_000;
/** However many notifications ask for a renewal, two renewals are at least this far apart. */
const MIN_RENEWAL_GAP_MS = 5_000;
/**
 * Renewals are at least this frequent: for a drive or a list, only a failed one shows that the subscription is gone.
 */
const MAX_RENEWAL_GAP_MS = 12 * HOUR_MS;
const RENEWAL_BACKOFF = { firstMs: MIN_RENEWAL_GAP_MS, maxMs: 300_000 };

/** The URL that change notifications go to, and the secret that they must carry. */
type NotificationEndpoint = Pick<SubscriptionRequest, "notificationUrl" | "clientState">;

/** What a source remembers of its subscriptions, as a stored note. */
interface SubscriptionState {
  /** `terms` is a hash of the subscription's URL, secret and resource. */
  current?: (Subscription & { terms: string }) | undefined;
  /** Subscriptions that are no longer wanted, and not yet removed. */
  retired: Subscription[];
  /** The notification URL of a request to subscribe whose reply is not stored yet. That subscription may exist. */
  askedFor?: string | undefined;
}

interface SubscriptionManagerOptions {
  subscriptions: SubscriptionApi;
  /** Undefined when the source wants no subscription. */
  endpoint: NotificationEndpoint | undefined;
  watch: Watch;
  health: SourceHealth;
  clock: Clock;
  /** Called when the subscription works again, after a time in which change notifications may have been lost. */
  onResumed(): void;
}

/** Creates, renews and removes a source's subscriptions, so that it has exactly one, or none if it wants none. */
export class SubscriptionManager {
  readonly #options: SubscriptionManagerOptions;
  readonly #wakeSignal = new WakeSignal();
  #state: SubscriptionState = { retired: [] };

  constructor(options: SubscriptionManagerOptions) {
    this.#options = options;
  }

  /** Brings the next renewal forward, which also shows whether the subscription still exists. */
  renewNow(): void {
    this.#wakeSignal.wake();
  }

  /** Runs until the turn is over. The subscription is then left in place for the next turn, on this node or another. */
  async run(): Promise<void> {
    const { watch, health, clock, onResumed } = this.#options;
    watch.signal.addEventListener("abort", () => this.#wakeSignal.wake());
    this.#state = (await watch.note<SubscriptionState>(SUBSCRIPTION_NOTE, SUBSCRIPTION_NOTE)) ?? this.#state;

    for (let failures = 0, mayHaveLostNotifications = false; !watch.signal.aborted; ) {
      const previousId = this.#state.current?.id;
      const prefix = "It has no sure subscription, so changes may wait for the next timed read.";
      const isRenewed = await health.attempt("subscription", prefix, () => this.#renewOrCreate());
      const hasRemovedRetired = await health.attempt("old-subscription", "It cannot remove a subscription.", () =>
        this.#removeRetired(),
      );
      const { current } = this.#state;
      health.expiresAt = current?.expiresAt ?? null;
      if (isRenewed && current && (mayHaveLostNotifications || current.id !== previousId)) onResumed();
      failures = isRenewed && hasRemovedRetired ? 0 : failures + 1;

      const notBefore = clock.elapsed() + MIN_RENEWAL_GAP_MS;
      const waitMs = failures > 0 ? backoffMs(RENEWAL_BACKOFF, failures) : renewalWaitMs(current, clock.now());
      const isWoken = await this.#wakeSignal.sleep(clock, waitMs);
      if (clock.elapsed() < notBefore) await sleep(clock, notBefore - clock.elapsed(), watch.signal);
      mayHaveLostNotifications = isWoken || !isRenewed;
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

  /**
   * Marks the current subscription for removal if it has expired, or if `terms` (see `termsOf`) differs from its own.
   */
  async #retireUnless(terms: string | undefined): Promise<void> {
    const { current, retired } = this.#state;
    if (!current || (current.terms === terms && current.expiresAt > this.#options.clock.now())) return;
    await this.#save({ current: undefined, retired: [...retired, current] });
  }

  async #create(endpoint: NotificationEndpoint, resource: string): Promise<void> {
    const { notificationUrl } = endpoint;
    await this.#removeLeftovers();
    await this.#save({ askedFor: notificationUrl });
    const request = { ...endpoint, resource, expiresAt: this.#latestExpiry() };
    const { id, expiresAt } = await this.#options.subscriptions.create(request);
    const current = { id, expiresAt, resource, notificationUrl, terms: termsOf(endpoint, resource) };
    await this.#save({ current, askedFor: undefined });
  }

  /**
   * Removes our subscriptions that a crash, a lost reply or a new database has left unrecorded. They cannot be reused,
   * since Microsoft does not tell which secret a subscription has.
   */
  async #removeLeftovers(): Promise<void> {
    const { subscriptions, endpoint } = this.#options;
    const { askedFor: requestedUrl, retired } = this.#state;
    const isOurs = ({ id, notificationUrl }: Subscription): boolean =>
      [endpoint?.notificationUrl, requestedUrl].includes(notificationUrl) || retired.some((old) => old.id === id);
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
function termsOf({ notificationUrl, clientState }: NotificationEndpoint, resource: string): string {
  return digest(JSON.stringify([notificationUrl, clientState, resource]));
}

/** Half of the subscription's remaining life, which leaves the other half for retries. */
function renewalWaitMs(current: Subscription | undefined, now: number): number {
  return Math.min(current ? Math.max(0, current.expiresAt - now) / 2 : Infinity, MAX_RENEWAL_GAP_MS);
}
