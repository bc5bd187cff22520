import pg from "pg";
import type { Clock } from "../../core/clock.ts";
import type { DatabaseAddress } from "./address.ts";
import { clientConfig } from "./driver.ts";

/** Notifications can be lost, and a node that dies sends none, so every route is looked at this often as well. */
const POLL_MS = 2_000;

/** Hears of work that other nodes have left. */
export class NotificationListener {
  readonly #address: DatabaseAddress;
  readonly #clock: Clock;
  readonly #announce: (route: string | null) => void;
  #client: pg.Client | undefined;
  #cancelPoll: () => void = () => {};

  constructor(address: DatabaseAddress, clock: Clock, announce: (route: string | null) => void) {
    this.#address = address;
    this.#clock = clock;
    this.#announce = announce;
  }

  async start(): Promise<void> {
    this.#cancelPoll = this.#clock.after(POLL_MS, () => {
      this.#announce(null);
      void this.start();
    });
    if (!this.#client) await this.#listen();
  }

  async stop(): Promise<void> {
    this.#cancelPoll();
    await this.#client?.end();
  }

  /** A failure costs only time: the poll goes on, and tries again. */
  async #listen(): Promise<void> {
    let client: pg.Client | undefined;
    const drop = () => {
      if (this.#client === client) this.#client = undefined;
      void client?.end();
    };
    try {
      // Even this can fail: it reads the certificates' files.
      client = new pg.Client(clientConfig(this.#address));
      this.#client = client.on("error", drop).on("notification", ({ payload }) => this.#announce(payload ?? null));
      await client.connect();
      await client.query(`listen ${pg.escapeIdentifier(this.#address.schema)}`);
    } catch {
      drop();
    }
  }
}
