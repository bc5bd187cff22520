import { bodyOf, numberOf } from "./events.mjs";

const STALL_MS = 30_000;

/** What has reached the sink, of the `count` events numbered from `first`, whose bodies have `bytes` each. */
export class Deliveries {
  #first;
  #bytes;
  #arrivedAt;
  #onFault;
  #arrived = 0;
  #waiter;

  constructor({ first, count, bytes, onFault }) {
    this.#first = first;
    this.#bytes = bytes;
    this.#arrivedAt = new Float64Array(count);
    this.#onFault = onFault;
  }

  get arrived() {
    return this.#arrived;
  }

  /** When the event arrived; zero if it has not, and undefined if it is not expected. */
  timeOf(number) {
    return this.#arrivedAt[number - this.#first];
  }

  missing() {
    return [...this.#arrivedAt.keys()].map((index) => this.#first + index).filter((number) => !this.timeOf(number));
  }

  record(body) {
    const now = performance.now();
    const number = numberOf(body);
    const fault = this.#faultOf(number, body);
    if (fault) {
      this.#onFault(new Error(fault));
      return;
    }
    this.#arrivedAt[number - this.#first] = now;
    if (++this.#arrived === this.#waiter?.count) this.#waiter.resolve(now);
  }

  /** Resolves with the time of the `count`th arrival, and must be called before it. Rejects if arrivals cease. */
  reach(count) {
    let watchdog;
    return new Promise((resolve, reject) => {
      this.#waiter = { count, resolve };
      let before = this.#arrived;
      watchdog = setInterval(() => {
        if (this.#arrived === before) reject(new Error(`Only ${before} of ${count} events arrived.`));
        before = this.#arrived;
      }, STALL_MS).unref();
    }).finally(() => clearInterval(watchdog));
  }

  #faultOf(number, body) {
    if (this.timeOf(number) === undefined) return "The sink was sent a body that it did not expect.";
    const sent = bodyOf(number, this.#bytes);
    // A source that lists items delivers the item, with our body as one of its fields.
    if (body !== sent && !body.includes(JSON.stringify(sent))) return `Event ${number} arrived altered.`;
    if (this.timeOf(number) > 0) return `Event ${number} arrived twice.`;
    return undefined;
  }
}
