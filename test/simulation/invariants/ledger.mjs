// These invariants use only what the owners asked of the ledger and what they were told.
import { differ, groupBy, struck } from "./common.mjs";

/** A claim that merely expired does not allow a second owner to go ahead. */
export function* secondOwners({ history }) {
  for (const [key, calls] of byKey(history)) {
    const claims = calls.filter(({ verb, told }) => verb === "claim" && told === "claimed");
    const gaveWay = ({ owner }, { at }) => asked(calls, owner, "fail").some(({ askedAt }) => askedAt <= at);
    for (const [index, later] of claims.entries()) {
      for (const earlier of claims.slice(0, index).filter(({ owner }) => owner !== later.owner)) {
        // Of two claims that were under way together, the one answered later may have come first.
        if (gaveWay(earlier, later) || (later.askedAt <= earlier.at && gaveWay(later, earlier))) continue;
        yield `${later.owner} was told to go ahead with ${key}, which ${earlier.owner} had not failed.`;
      }
    }
  }
}

export function* changedResults({ history }) {
  for (const [key, calls] of byKey(history)) {
    const done = calls.filter(({ told }) => told === "done");
    if (done.length === 0) continue;
    const sent = calls.find(({ verb, told }) => verb === "complete" && told === "done")?.argument;
    if (differ(done, ({ value }) => value.result) || done[0].value.result !== sent) {
      yield `The result of ${key} is not always the first that was sent.`;
    }
    const undone = calls.find(({ verb, askedAt, told }) => verb === "claim" && askedAt > done[0].at && told !== "done");
    if (undone) yield `${undone.owner} was told that ${key} is ${undone.told}, after it was done.`;
  }
}

/**
 * The owner of a claim may end it, however late, and nobody else may. The owner is told to go ahead only before the
 * claim expires.
 */
export function* wrongRights({ history }) {
  for (const [key, calls] of byKey(history)) {
    for (const call of calls) {
      const { owner, verb, told } = call;
      const claims = asked(calls, owner, "claim");
      const claim = claims.find((other) => other.told === "claimed");
      const isWrong =
        verb === "claim"
          ? told === "claimed" && hasRunOut(claim, claims[0], call, history)
          : Boolean(claim) !== !call.refusal;
      if (isWrong) yield `${owner} asked to ${verb} ${key}, and was told: ${told}.`;
    }
  }
}

/** The claim may date from the `first` request for it, whose answer can have been lost. */
function hasRunOut(claim, first, { askedAt, at }, history) {
  return askedAt > claim.at + claim.argument && !struck(history, "clock set back", first.askedAt, at);
}

function byKey({ ledgerCalls }) {
  return groupBy(ledgerCalls, ({ key }) => key);
}

function asked(calls, owner, verb) {
  return calls.filter((call) => call.owner === owner && call.verb === verb);
}
