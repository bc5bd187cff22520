import { LEASE_MS } from "../wiring.mjs";

const NODE_FAULTS = {
  crash(world, node) {
    world.history.disturb("crash", node.process);
    node.crash();
    restartLater(world, node);
  },

  async "clean stop"(world, node) {
    const graceMs = world.random.pick([0, 100, 3_000]);
    world.history.disturb("clean stop", node.process, graceMs);
    await node.stop(graceMs);
    restartLater(world, node);
  },

  freeze({ history, random }, { process }) {
    const forMs = random.between(100, 3 * LEASE_MS);
    history.disturb("freeze", process, forMs);
    process.freeze(forMs);
  },

  "database out of reach"({ history, random }, { process }) {
    if (process.isCutOff) return;
    const forMs = random.between(100, 2 * LEASE_MS);
    history.disturb("database out of reach", process, forMs);
    process.cutOff(forMs);
  },

  "clock jump"({ clock, history, random }) {
    const ms = random.between(100, 3 * LEASE_MS);
    const isForward = random.chance(0.5);
    history.disturb(isForward ? "clock set forward" : "clock set back", undefined, ms);
    clock.jump(isForward ? ms : -ms);
  },
};
const NAMES = Object.keys(NODE_FAULTS);

/** Called between steps and not at set times, so that faults fall where most is going on. */
export function riskNodeFault(world) {
  const name = NAMES.find((mishap) => world.strikes(mishap));
  if (!name) return;
  const node = world.random.pick(world.nodes);
  world.clock.next(() => node.isServing && !node.process.isFrozen && NODE_FAULTS[name](world, node));
}

/** The first node always comes back. The others may leave their jobs to it for good. */
function restartLater({ clock, nodes, random }, node) {
  if (node === nodes[0] || random.chance(0.7)) clock.after(random.between(10, 2 * LEASE_MS), () => node.start());
}
