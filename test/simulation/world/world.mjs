import { SimulatedClock } from "./clock.mjs";
import { startConsumers } from "./consumers.mjs";
import { Database } from "./database.mjs";
import { passDays } from "./days.mjs";
import { History } from "./history.mjs";
import { Node } from "./node.mjs";
import { riskNodeFault } from "./node-faults.mjs";
import { startOperator } from "./operator.mjs";
import { startOwners } from "./owners.mjs";
import { startSenders } from "./senders.mjs";

/** Far more steps than any schedule needs if it comes to rest at all. */
const MAX_STEPS = 20_000;

/** Everything around the real parts: time, nodes, their database, and those who talk to them. */
export class World {
  /** The requests under way that may make jobs. */
  openRequests = 0;

  constructor({ scenario, random, bug }) {
    this.scenario = scenario;
    this.random = random;
    this.bug = bug;
    this.clock = new SimulatedClock();
    this.history = new History(this.clock, scenario.events);
    this.database = new Database(this);
    this.nodes = scenario.nodeNames.map((name) => new Node(this, name));
  }

  /** Draws whether this fault happens now. After the faulty period, none does. */
  strikes(fault) {
    const probability = this.scenario.faults.get(fault);
    return (
      probability !== undefined && this.clock.elapsed() < this.scenario.faultyMs && this.random.chance(probability)
    );
  }

  /** Whether any job has yet to end, or may yet be made. */
  async mayHaveWork() {
    if (this.clock.elapsed() <= this.scenario.faultyMs || this.openRequests > 0) return true;
    return this.database.hasJobs("queued", "processing", "waiting");
  }

  /** Resolves with whether the world came to rest. */
  async run() {
    for (const node of this.nodes) this.clock.after(0, () => node.start());
    startSenders(this);
    startOperator(this);
    startConsumers(this);
    startOwners(this);
    void passDays(this);
    for (let step = 0; step < MAX_STEPS && !this.clock.isIdle; step++) {
      await this.clock.step().catch((error) => this.history.surprise("world", error));
      riskNodeFault(this);
    }
    return this.clock.isIdle;
  }
}
