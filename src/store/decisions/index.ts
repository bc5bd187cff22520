import type { Engine } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";
import { Decisions } from "./decisions.ts";
import { Previews } from "./previews.ts";

export type { Requeue } from "../rules/decisions.ts";
export type { DecisionItem } from "./decisions.ts";
export type { Preview, Proposal } from "./previews.ts";

/** What operators and rules decide about dead letters, and the dry runs that come first. */
export type DecisionsStore = ReturnType<typeof createDecisionsStore>;

export function createDecisionsStore(engine: Engine, run: RunCommand) {
  return {
    deadLetters: new Decisions(engine, run),
    previews: new Previews(engine),
  };
}
