import { randomBytes } from "node:crypto";
import { type Clock, sleep } from "../../../../core/clock.ts";
import type { IncomingEvent } from "../../../../core/event.ts";
import { writeDuration } from "../../../../core/settings.ts";
import type { Watch } from "../../../../core/watch.ts";
import { eventOf, eventsOfOversized, type ReceivedMessage, recordOfOversized } from "./event.ts";
import type { BrokerSourceSettings } from "./settings.ts";

const BATCH_MESSAGES = 250;
const BATCH_BYTES = 8 * 2 ** 20;
/** About what a message takes in the store besides its body. */
const RECORD_BYTES = 1_024;
const FIRST_PAUSE_MS = 1_000;
const MOST_DOUBLINGS = 20;
const TRIAL_NOTE = { kind: "broker", key: "trial" };
/** How often a source that has stopped receiving asks whether there is room again. */
export const ROOM_CHECK_MS = 100;

/** A message that the broker keeps until it is settled. A settlement that fails only brings it back, as a duplicate. */
export interface UnsettledMessage {
  message: ReceivedMessage;
  /** It is stored, so the broker may forget it. */
  complete(): void | Promise<void>;
  /** Moves it to the broker's own dead letters. Only for a broker that surely keeps those. */
  deadLetter?: ((reason: string) => Promise<void>) | undefined;
}

/**
 * Stores one source's messages, over all of its turns. A broker counts each time that a message goes back to it, and
 * gives the message up at a limit. So a source receives only while there is room, and stores all that it has received.
 */
export class BrokerIntake {
  readonly #maxSize: number;
  readonly #clock: Clock;
  /** Set while the last commit of messages has failed. */
  #failures: { count: number; bytes: number } | undefined;

  constructor({ maxSize }: BrokerSourceSettings, clock: Clock) {
    this.#maxSize = maxSize;
    this.#clock = clock;
  }

  /** Call it before receiving. It rejects unless the store takes as many bytes as it last failed to. */
  async checkStore(watch: Watch): Promise<void> {
    const { count = 0, bytes = 1 } = this.#failures ?? {};
    // Random, since a store may compress them.
    await watch.commit([], [{ ...TRIAL_NOTE, value: randomBytes(bytes).toString("base64") }]);
    await watch.commit([], [{ ...TRIAL_NOTE, value: null }]);
    // A store that passes this trial and still fails would otherwise use up a message's deliveries within a minute.
    if (count > 1) await this.#pause(FIRST_PAUSE_MS * 2 ** Math.min(count - 2, MOST_DOUBLINGS), watch);
  }

  /** Stores the messages in order, and settles each after its commit. If it rejects, the source must stop receiving. */
  async storeAndSettle(held: UnsettledMessage[], watch: Watch, beforeSettling?: () => Promise<void>): Promise<void> {
    for (const batch of batchesOf(held, ({ message }) => message.body.length)) {
      const events: IncomingEvent[] = [];
      for (const one of batch) events.push(...(await this.#eventsOf(one)));
      // A crash between the commit and the settlement brings the messages back, and their ids absorb the repeat. In the
      // other order, the same crash would lose them.
      await this.#store(events, watch);
      await beforeSettling?.();
      await Promise.all(batch.map((one) => this.#settle(one)));
    }
  }

  async #pause(ms: number, watch: Watch): Promise<void> {
    const text = `The store keeps failing to take its messages, so they are left on the broker for ${writeDuration(ms)}. Fix the store, and reload to try at once.`;
    const concerns = [{ id: "unstored", needsAction: true, text, since: this.#clock.now() }];
    const status = { caughtUpAt: null, ...(await watch.lastStatus()), concerns };
    watch.report(() => status);
    await sleep(this.#clock, ms, watch.signal);
    watch.signal.throwIfAborted();
  }

  async #eventsOf({ message, deadLetter: refuse }: UnsettledMessage): Promise<IncomingEvent[]> {
    if (this.#fits(message)) return [await eventOf(message)];
    return refuse ? [recordOfOversized(message, this.#maxSize)] : eventsOfOversized(message, this.#maxSize);
  }

  #settle({ message, complete, deadLetter: refuse }: UnsettledMessage): void | Promise<void> {
    return refuse && !this.#fits(message) ? refuse("It is larger than the source's maxSize.") : complete();
  }

  /** A broker's dead letter has nowhere else to go, and is parked in any case. */
  #fits({ body, deadLetter }: ReceivedMessage): boolean {
    return body.length <= this.#maxSize || deadLetter !== undefined;
  }

  async #store(events: IncomingEvent[], watch: Watch): Promise<void> {
    for (const batch of batchesOf(events, ({ payload }) => payload.bytes.length)) {
      try {
        await watch.commit(batch, []);
        this.#failures = undefined;
      } catch (error) {
        const bytes = batch.reduce((sum, { payload }) => sum + payload.bytes.length + RECORD_BYTES, 0);
        this.#failures = { count: (this.#failures?.count ?? 0) + 1, bytes: Math.min(bytes, BATCH_BYTES) };
        throw error;
      }
    }
  }
}

function* batchesOf<Item>(items: Item[], bytesOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (batch.length < BATCH_MESSAGES && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
