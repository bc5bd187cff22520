import { Problem } from "../../../dist/core/problem.js";
import { startParts } from "../wiring.mjs";
import { Process } from "./process.mjs";
import { SimulatedTarget } from "./target.mjs";

/** A machine that runs Onceflow, in one process after another. */
export class Node {
  name;
  process;
  #world;
  /** Undefined while the node takes no requests. */
  #parts;

  constructor(world, name) {
    this.#world = world;
    this.name = name;
  }

  get isServing() {
    return this.#parts !== undefined;
  }

  start() {
    const { scenario, database, history, random, bug } = this.#world;
    history.note(this.name, "starts");
    history.started();
    this.process = new Process(this.#world, this.name);
    this.#parts = startParts({
      configuration: scenario.configuration,
      backend: database.connect(this.process),
      targetOf: (route) => new SimulatedTarget(this.#world, this.process, route),
      clock: this.process,
      log: this.#log(),
      random: () => random.next(),
      bug,
    });
  }

  crash() {
    this.#parts = undefined;
    this.process.end();
  }

  async stop(graceMs) {
    const parts = this.#parts;
    this.#parts = undefined;
    await parts.stop(graceMs);
    this.#world.history.note(this.name, "has stopped");
    this.process.end();
  }

  /** Gives the real parts to `handle`. Resolves with whether that succeeded; never, if the process ends first. */
  request(handle) {
    const { history, random } = this.#world;
    const parts = this.#parts;
    if (!parts) return Promise.resolve(false);

    return new Promise((resolve) => {
      this.process.after(random.between(1, 3), async () => {
        try {
          await handle(parts);
          resolve(true);
        } catch (error) {
          if (!(error instanceof Problem)) history.surprise(this.name, error);
          resolve(false);
        }
      });
    });
  }

  #log() {
    const { history } = this.#world;
    const write = ({ err, jobId, reason, cause }, message) => {
      if (err) history.surprise(this.name, err);
      const about = [jobId && `job ${jobId}`, reason, cause].filter(Boolean).join(", ");
      history.note(this.name, `logs "${message}" ${about}`);
    };
    return { info() {}, warn: write, error: write };
  }
}
