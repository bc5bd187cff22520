export function differ(items, pick) {
  return new Set(items.map(pick)).size > 1;
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** Whether a fault whose name contains this text began in the period. */
export function struck({ disturbances }, fault, from, until) {
  return disturbances.some((other) => other.kind.includes(fault) && from <= other.from && other.from <= until);
}

export function arrivals(history, route) {
  return history.calls
    .filter((call) => call.route === route && call.arrivedAt !== undefined)
    .sort((a, b) => a.arrivedAt - b.arrivedAt);
}

export function jobOf(call, records) {
  return records.jobs.find(({ id }) => id === call.jobId);
}
