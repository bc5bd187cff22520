// The features that a schedule, one seeded run of the simulation, may have besides plain calls. Each is drawn
// independently, so that every combination occurs.

/** How likely a schedule is to have each feature. */
const FEATURES = {
  gates: 0.35,
  "switched-off target": 0.12,
  outage: 0.15,
  "operator's pause": 0.1,
  budget: 0.1,
  ledger: 0.15,
};

/** How a flaky target is given its work and says how that ended. */
const MODES = ["reply", "reply", "reply", "reply", "reply", "poll", "callback", "pull"];

const SUBJECT_GATES = ["ordered", "dropStale", "changed", "loop", "debounce"];

export function drawFeatures(random) {
  return new Set(Object.keys(FEATURES).filter((name) => random.chance(FEATURES[name])));
}

export function hasSubjectGates({ settings }) {
  return SUBJECT_GATES.some((gate) => settings[gate]);
}

export function withFeatures(route, features, random) {
  const mode = route.health === "flaky" ? random.pick(MODES) : "reply";
  const isCalled = mode !== "pull";
  return {
    ...route,
    mode,
    lookup: isCalled && random.chance(0.25) ? { trustsNo: random.chance(0.6) } : undefined,
    outage: isCalled && features.has("outage") ? drawPeriod(random) : undefined,
    switchedOff: isCalled && features.has("switched-off target") ? drawPeriod(random) : undefined,
    paused: features.has("operator's pause") ? drawPeriod(random) : undefined,
    settings: {
      ...route.settings,
      ...(features.has("gates") && drawGates(random)),
      ...(features.has("budget") && { budget: random.between(2, 4) }),
      // A flow that never reports would otherwise be waited for during a quarter of an hour.
      ...((mode === "poll" || mode === "callback") && { deadline: random.pick(["3s", "12s"]) }),
      // These two kinds of target commit between claim and call, so the time of a call's arrival says little about the
      // rate.
      ...((mode === "callback" || mode === "pull") && { rate: undefined }),
      ...(!isCalled && {
        target: { type: "pull", idempotent: route.idempotent, lock: random.pick(["1s", "4s", "12s"]) },
      }),
    },
  };
}

function drawGates(random) {
  const sometimes = (probability, settings) => random.chance(probability) && settings;
  return {
    ...sometimes(0.6, { ordered: true }),
    ...sometimes(0.3, { dropStale: true }),
    ...sometimes(0.3, { changed: ["status"] }),
    ...sometimes(0.3, { loop: { limit: random.between(1, 2), per: random.pick(["1s", "5s"]) } }),
    ...sometimes(0.3, { debounce: { wait: "500ms", maxWait: random.pick(["700ms", "2s"]) } }),
  };
}

function drawPeriod(random) {
  const from = random.between(0, 6_000);
  return { from, until: from + random.between(500, 12_000) };
}
