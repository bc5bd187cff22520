import { storeUnavailable } from "../../../dist/store/problems.js";
import { openBackend, openConnection, voidLeases } from "../wiring.mjs";
import { DatabaseLink } from "./database-link.mjs";

/** How often the nodes of a cluster look for work that nobody told them of, such as a dead node's. */
export const LOOK_AGAIN_MS = 3_000;

/** The real backend on one database in memory, which all nodes share and which outlives their crashes. */
export class Database {
  backend;
  #world;
  #connection;
  #links = [];
  /** `{ process, failure }` for the current write. Each write ends within its step, so there is never more than one. */
  #writer;

  constructor(world) {
    this.#world = world;
    this.#connection = world.bug.connection(openConnection());
    let isInTransaction = false;
    // Failing beneath the backend leaves it to the real code to roll back, and to wake the workers or not.
    const failingConnection = {
      commit: (commands, now) =>
        isInTransaction
          ? this.#connection.commit(commands, now)
          : this.#commitOrFail(() => this.#commit(commands, now)),
      query: (sql, parameters) => {
        if (["begin", "commit", "rollback"].includes(sql)) isInTransaction = sql === "begin";
        if (sql === "commit") return this.#commitOrFail(() => this.#commitTransaction());
        return this.#connection.query(sql, parameters);
      },
    };
    this.backend = openBackend(failingConnection, world.clock);
    this.backend.watch((route) => this.#announce(route));
    if (world.scenario.isCluster) this.#keepLooking();
  }

  /** The backend as a process that has just started sees it. */
  connect(process) {
    if (!this.#world.scenario.isCluster) void voidLeases(this.#connection);
    const link = new DatabaseLink(this.#world, process);
    this.#links = [...this.#links.filter((other) => other.process.isAlive), link];
    return link;
  }

  /** `failure` is "failed" for a write that is not committed, and "unanswered" for one that is but says it is not. */
  write(process, failure, work) {
    this.#writer = { process, failure };
    return work(this.backend);
  }

  async read(sql) {
    return (await this.#connection.query(sql, [])).rows;
  }

  async hasJobs(...states) {
    return (await this.read("select state from job_counts where count > 0")).some(({ state }) =>
      states.includes(state),
    );
  }

  close() {
    return this.#connection.close();
  }

  async #commitOrFail(commit) {
    if (this.#writer.failure === "failed") throw storeUnavailable("nothing was committed");
    const result = await commit();
    if (this.#writer.failure === "unanswered") throw storeUnavailable("the answer was lost");
    return result;
  }

  async #commit(commands, now) {
    const { process } = this.#writer;
    const answers = await this.#connection.commit(commands, now);
    const steps = commands.map((command, index) => ({ ...command, ...answers[index] }));
    this.#world.history.commit(process, steps);
    if (steps.some(({ verb }) => verb === "accept")) this.#tellOthers(process);
    return answers;
  }

  async #commitTransaction() {
    const discarded = await this.read("select id from ended_jobs where state = 'discarded'");
    const result = await this.#connection.query("commit", []);
    for (const { id } of discarded) this.#world.history.discard(id);
    return result;
  }

  #tellOthers(writer) {
    for (const link of this.#links.filter(({ process }) => process !== writer)) {
      if (this.#world.strikes("lost notification")) this.#world.history.count("fault: lost notification");
      else link.announce(null);
    }
  }

  #announce(route) {
    for (const link of this.#links) link.announce(route);
  }

  /** Stops once there is nothing to find and nothing else going on, so that the world can come to rest. */
  #keepLooking() {
    const { clock } = this.#world;
    clock.after(LOOK_AGAIN_MS, async () => {
      if (await this.hasJobs("queued", "processing", "waiting")) this.#announce(null);
      if (!clock.isIdle) this.#keepLooking();
    });
  }
}
