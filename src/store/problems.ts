import { Problem } from "../core/problem.ts";

/** `cause` is the database's error code or message. It must hold no password and no data. */
export function storeUnavailable(cause: string): Problem {
  return new Problem({
    code: "store-unavailable",
    status: 503,
    retryAfterMs: 2_000,
    problem: `The store is unavailable (${cause}).`,
    mend: "Try again shortly.",
  });
}

export function newerFormat(location: string, found: number, known: number): Problem {
  return new Problem({
    code: "newer-format",
    problem: `The data in ${location} has format ${found}, but this Onceflow knows formats up to ${known}. Nothing was changed.`,
    mend: "Upgrade Onceflow, or restore a backup that this version made.",
  });
}

export function leaseLost(): Problem {
  return new Problem({
    code: "lease-lost",
    problem: "This attempt has ended or lost its lease, so it may start no further effect.",
    mend: "Let it end: its job has moved on.",
  });
}

/** Refuses the events of a node that has lost its lease on watching their source. */
export function turnPassed(): Problem {
  return new Problem({
    code: "turn-passed",
    problem: "Another turn at watching this source has begun. Nothing was stored.",
    mend: "The node that has the turn goes on from the last commit.",
  });
}

export function nameClosed(): Problem {
  return new Problem({
    code: "name-closed",
    status: 503,
    retryAfterMs: 2_000,
    problem:
      "This source, or one of its routes, has been renamed, and this node still has the old name. Nothing was stored.",
    mend: "Try again shortly. If it lasts, reload the node's configuration.",
  });
}
