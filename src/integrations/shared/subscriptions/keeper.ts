import type { Subscription, Subscriptions } from "../../../clients/rest/subscriptions.ts";
import { type Clock, sleep } from "../../../core/clock.ts";
import { Doorbell } from "../../../core/doorbell.ts";
import type { Watch } from "../../../core/watch.ts";
import type { Health } from "../health.ts";
import { type Address, type Holdings, NO_HOLDINGS, renewalWaitMs, retireUnless, termsOf } from "./holdings.ts";

const NOTE = "subscription";
/** The service refuses an expiry past its limit, by a clock that may be behind ours. */
const SKEW_MARGIN_MS = 600_000;
const SHORTEST_GAP_MS = 5_000;
const LONGEST_BACKOFF_MS = 300_000;

export interface Keeping {
  subscriptions: Subscriptions;
  /** Undefined when no subscription is wanted. */
  address: Address | undefined;
  watch: Watch;
  health: Health;
  clock: Clock;
  /** Called when notices flow again after a time in which they may not have. */
  onGapClosed(): void;
}

/** Sees that a source has exactly one subscription, or none if it wants none. */
export class Keeper {
  readonly #keeping: Keeping;
  readonly #bell = new Doorbell();
  #holdings: Holdings = NO_HOLDINGS;

  constructor(keeping: Keeping) {
    this.#keeping = keeping;
  }

  /** Has the subscription renewed now, which also shows whether it is still there. */
  doubt(): void {
    this.#bell.ring();
  }

  /** Lasts as long as the turn. The subscription outlasts it, for the next turn on whichever node. */
  async run(): Promise<void> {
    const { watch, health, clock, onGapClosed } = this.#keeping;
    watch.signal.addEventListener("abort", () => this.#bell.ring());
    this.#holdings = (await watch.note<Holdings>(NOTE, NOTE)) ?? NO_HOLDINGS;

    for (let failures = 0, isInDoubt = false; !watch.signal.aborted; ) {
      const before = this.#holdings.current?.id;
      const lead = "It has no sure subscription, so changes may wait for the next timed read.";
      const isKept = await health.attempt("subscription", lead, () => this.#keep());
      const isTidy = await health.attempt("old-subscription", "It cannot remove a subscription.", () => this.#tidy());
      const { current } = this.#holdings;
      health.expiresAt = current?.expiresAt ?? null;
      if (isKept && current && (isInDoubt || current.id !== before)) onGapClosed();

      failures = isKept && isTidy ? 0 : failures + 1;
      const backoffMs = Math.min(SHORTEST_GAP_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
      const restedAt = clock.elapsed() + SHORTEST_GAP_MS;
      const hasRung = await this.#bell.sleep(clock, failures > 0 ? backoffMs : renewalWaitMs(current, clock.now()));
      if (clock.elapsed() < restedAt) await sleep(clock, restedAt - clock.elapsed(), watch.signal);
      isInDoubt = hasRung || !isKept;
    }
  }

  async #keep(): Promise<void> {
    const { subscriptions, address, clock } = this.#keeping;
    if (!address) return this.#giveUp();

    const resource = await subscriptions.resource();
    await this.#hold(retireUnless(this.#holdings, termsOf(address, resource), clock.now()));
    await this.#renew();
    if (!this.#holdings.current) await this.#create(address, resource);
  }

  async #giveUp(): Promise<void> {
    await this.#hold(retireUnless(this.#holdings, undefined, this.#keeping.clock.now()));
    if (this.#holdings.askedFor === undefined) return;
    await this.#removeLeftovers();
    await this.#hold({ ...this.#holdings, askedFor: undefined });
  }

  async #renew(): Promise<void> {
    const { current } = this.#holdings;
    if (!current) return;
    const expiresAt = await this.#keeping.subscriptions.renew(current, this.#latestExpiry());
    await this.#hold({ ...this.#holdings, current: expiresAt === undefined ? undefined : { ...current, expiresAt } });
  }

  async #create(address: Address, resource: string): Promise<void> {
    const { notificationUrl } = address;
    await this.#removeLeftovers();
    await this.#hold({ ...this.#holdings, askedFor: notificationUrl });

    const request = { ...address, resource, expiresAt: this.#latestExpiry() };
    const { id, expiresAt } = await this.#keeping.subscriptions.create(request);
    const current = { id, expiresAt, resource, notificationUrl, terms: termsOf(address, resource) };
    await this.#hold({ current, retired: this.#holdings.retired });
  }

  /** A crash, a lost reply or a new database may have left one. Its secret cannot be read back, so it is not adopted. */
  async #removeLeftovers(): Promise<void> {
    const { subscriptions, address } = this.#keeping;
    const { askedFor, retired } = this.#holdings;
    const isOurs = ({ id, notificationUrl }: Subscription): boolean =>
      [address?.notificationUrl, askedFor].includes(notificationUrl) || retired.some((old) => old.id === id);
    for (const leftover of (await subscriptions.list()).filter(isOurs)) await subscriptions.remove(leftover);
  }

  /** One that cannot be removed is tried until it has lapsed. */
  async #tidy(): Promise<void> {
    const { subscriptions, clock } = this.#keeping;
    for (const old of this.#holdings.retired) {
      if (old.expiresAt > clock.now()) await subscriptions.remove(old);
      await this.#hold({ ...this.#holdings, retired: this.#holdings.retired.filter((other) => other !== old) });
    }
  }

  #latestExpiry(): number {
    const { subscriptions, clock } = this.#keeping;
    return clock.now() + subscriptions.longestMs - SKEW_MARGIN_MS;
  }

  async #hold(holdings: Holdings): Promise<void> {
    if (holdings === this.#holdings) return;
    await this.#keeping.watch.commit([], [{ kind: NOTE, key: NOTE, value: holdings }]);
    this.#holdings = holdings;
  }
}
