import type { Engine } from "../engine.ts";
import { Decisions } from "./decisions.ts";
import { Previews } from "./previews.ts";

export type { DecisionItem } from "./decisions.ts";
export type { Preview, Proposal } from "./previews.ts";
export type { Requeue } from "./requeue.ts";

/** What operators and rules decide about dead letters, and the dry runs that come first. */
export type DecisionsStore = ReturnType<typeof createDecisionsStore>;

export function createDecisionsStore(engine: Engine) {
  return {
    deadLetters: new Decisions(engine),
    previews: new Previews(engine),
  };
}
