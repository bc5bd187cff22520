// Keys and results come from payloads, and an owner's name is all that guards its claim, so none is quoted here.
import type { EffectAction, EffectPast } from "../../core/effect.ts";
import { Problem } from "../../core/problem.ts";

export function neverClaimed(): Problem {
  return conflict("not-claimed", "This key has never been claimed in this scope.", "Check both: case counts.");
}

export function notTheOwner(): Problem {
  return conflict(
    "not-the-owner",
    "Another owner has claimed this effect.",
    "Give the same owner as in the claim, and go ahead only if the claim's status was claimed.",
  );
}

export function alreadyEnded(status: "done" | "failed"): Problem {
  return status === "done"
    ? conflict("already-done", "This effect is done, which is final.", "To do it again, use a new key.")
    : conflict("already-failed", "This claim has failed, and its key is free.", "Claim it again before going ahead.");
}

export function stillRunning(): Problem {
  return conflict(
    "claim-running",
    "This claim has not run out, so its owner may still be at work.",
    "Wait, or name the owner if you know that its run has ended.",
  );
}

export function claimChanged(latest: EffectPast["latest"]): Problem {
  return conflict("claim-changed", `This is no longer the claim that you saw. ${told(latest)}`, "Look at it again.");
}

export function claimUnclear(latest: EffectPast["latest"]): Problem {
  return conflict(
    "claim-changed",
    `This may not be the claim that you saw. ${told(latest)}`,
    "Look at it again, and give its expiresAt (--expires-at) to say which claim you mean.",
  );
}

const DONE: Record<EffectAction, string> = {
  claimed: "claimed",
  extended: "extended",
  completed: "completed",
  failed: "given up",
  "settled-done": "settled as done",
  "settled-failed": "settled as failed",
};

function told({ action, actor, at }: EffectPast["latest"]): string {
  return `It was ${DONE[action]} by ${actor} at ${new Date(at).toISOString()}.`;
}

function conflict(code: string, cause: string, mend: string): Problem {
  return new Problem({ code, status: 409, problem: `${cause} Nothing was changed.`, mend });
}
