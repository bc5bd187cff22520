// What a schedule is played with: nodes, routes, events, and the faults that may strike.
import { drawFeatures, withFeatures } from "./features.mjs";
import { readConfiguration } from "./wiring.mjs";

/** How likely each fault is at each chance that it gets: a step, a write, a notification or a call. */
const FAULTS = {
  crash: 0.006,
  "clean stop": 0.004,
  freeze: 0.008,
  "database out of reach": 0.003,
  "clock jump": 0.004,
  "slow commit": 0.02,
  "slowly answered commit": 0.02,
  "failed commit": 0.06,
  "unanswered commit": 0.06,
  "slow transaction": 0.2,
  "slowly answered transaction": 0.2,
  "failed transaction": 0.3,
  "unanswered transaction": 0.3,
  "lost notification": 0.5,
  "flaky target": 0.6,
};

/** What a sender's repeats look like. The last two are stored as events of their own, here called copies. */
const REPEATS = ["same id", "same id", "same id", "same id", "no id", "other content"];

export async function drawScenario(random) {
  const isCluster = random.chance(0.5);
  const features = drawFeatures(random);
  const routes = drawRoutes(random).map((route) => {
    return route.health === "healthy" ? route : withFeatures(route, features, random);
  });
  // No copies here: a copy would update the gates' memory as its original did, and after a day's wait it would count as
  // new.
  const mayHaveCopies = !features.has("gates") && !features.has("budget");
  const repeats = mayHaveCopies ? random.pick(REPEATS) : "same id";
  const mayStrike = (fault) => fault !== "clock jump" || repeats !== "no id";
  return {
    repeats,
    isCluster,
    features,
    nodeNames: random.several(isCluster ? 2 : 1, isCluster ? 3 : 1, (index) => `node ${index + 1}`),
    routes,
    configuration: await readConfiguration(routes, repeats),
    events: random.several(features.has("gates") ? 4 : 2, features.has("gates") ? 8 : 6, (index) =>
      drawEvent(random, index),
    ),
    // Each schedule draws only some faults: with all of them at once, one fault would often hide what another broke.
    faults: new Map(
      Object.entries(FAULTS).filter(([name]) => name === "flaky target" || (random.chance(0.5) && mayStrike(name))),
    ),
    faultyMs: 20_000,
  };
}

/** Names the piece of work that an event asks of a route. It is what must not be done twice. */
export function workOf(route, event) {
  return `${route.settings.key && event.invoice ? event.invoice : event.eventId} on ${route.name}`;
}

export function failsCondition(route, event) {
  return route.settings.when !== undefined && !event.approved;
}

function drawEvent(random, index) {
  const hasSubject = random.chance(0.95);
  return {
    eventId: `e${index + 1}`,
    approved: random.chance(0.8),
    invoice: hasSubject && random.chance(0.9) ? `invoice-${random.between(1, 5)}` : null,
    entityId: hasSubject ? random.pick(["s1", "s1", "s2"]) : null,
    version: random.between(1, 4),
    status: random.pick(["open", "open", "paid", "paid", undefined]),
  };
}

function drawRoutes(random) {
  const healths = random.pick([
    ["flaky"],
    ["flaky"],
    ["flaky", "flaky"],
    ["flaky", "healthy"],
    ["dead", "healthy"],
    ["hanging", "healthy"],
  ]);
  return healths.map((health, index) => ({
    name: `${health}-${index + 1}`,
    health,
    mode: "reply",
    idempotent: random.chance(0.4),
    settings: { concurrency: random.between(1, 3), ...(health !== "healthy" && drawSettings(random)) },
  }));
}

/** A healthy route has none of these limits, so that nothing in its own settings explains a wait. */
function drawSettings(random) {
  const sometimes = (probability, settings) => random.chance(probability) && settings;
  return {
    retry: { attempts: random.between(1, 3), delay: random.pick(["50ms", "1s"]) },
    // The longer timeout outlasts a lease, which must then be renewed.
    timeout: random.pick(["1s", "7s"]),
    ...sometimes(0.3, { when: "@triggerBody()?['approved']" }),
    ...sometimes(0.5, { key: "@triggerBody()?['invoice']", onDuplicate: random.pick(["skip", "replace"]) }),
    ...sometimes(0.3, { rate: { limit: random.between(1, 3), per: random.pick(["300ms", "2s"]) } }),
    ...sometimes(0.15, { delay: "500ms" }),
    ...sometimes(0.15, { ttl: "4s" }),
    ...sometimes(0.15, { deadline: "3s" }),
  };
}
