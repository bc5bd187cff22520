/** The longest that a write, or its answer, is under way when nothing is wrong. */
export const USUAL_DELAY_MS = 4;

/** The shared backend as one process sees it: a write may be slow, fail, or take effect and lose its answer. */
export class DatabaseLink {
  process;
  sql;
  isShared;
  #world;
  #listeners = [];

  constructor(world, process) {
    this.#world = world;
    this.process = process;
    this.sql = world.database.backend.sql;
    this.isShared = world.scenario.isCluster;
  }

  commit(commands) {
    return this.#write("commit", (backend) => backend.commit(commands));
  }

  transact(change) {
    return this.#write("transaction", (backend) => backend.transact(change));
  }

  changeQueue(routes, change) {
    return this.#write("transaction", (backend) => backend.changeQueue(routes, change));
  }

  watch(listener) {
    this.#listeners.push(listener);
  }

  async close() {}

  announce(route) {
    for (const listener of this.#listeners) this.process.after(1, () => listener(route));
  }

  #write(kind, work) {
    const { clock, database, scenario } = this.#world;
    // SQLite freezes and dies with its process. A server goes on with what it was sent.
    const host = scenario.isCluster ? clock : this.process;
    return new Promise((resolve) => {
      host.after(this.#delay(`slow ${kind}`), async () => {
        const answer = database.write(this.process, this.#failure(kind), work);
        await Promise.allSettled([answer]);
        this.process.after(this.#delay(`slowly answered ${kind}`), () => resolve(answer));
      });
    });
  }

  #failure(kind) {
    if (this.process.isCutOff) return "failed";
    const failure = ["failed", "unanswered"].find((how) => this.#world.strikes(`${how} ${kind}`));
    if (failure) this.#world.history.disturb(`${failure} ${kind}`, this.process);
    return failure;
  }

  #delay(fault) {
    const { history, random } = this.#world;
    if (!this.#world.strikes(fault)) return random.between(1, USUAL_DELAY_MS);
    const delayMs = random.between(50, random.pick([500, 8_000]));
    history.disturb(fault, this.process, delayMs);
    return delayMs;
  }
}
