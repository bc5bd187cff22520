import type { Json } from "../../core/json.ts";
import type { Step } from "../definitions/model.ts";
import type { ActionResult } from "./result.ts";

export interface LoopPass {
  loop: Step;
  index: number;
  /** Only in a Foreach. */
  item?: Json;
}

/** The results of the actions that have ended, at the top of a run or in one pass of a loop. */
export class Frame {
  readonly results = new Map<Step, ActionResult>();
  /** What the keys of its actions begin with. */
  readonly prefix: string;
  /** Its own and those around it, innermost first. */
  readonly passes: LoopPass[];
  readonly #outer: Frame | undefined;

  constructor(prefix: string, passes: LoopPass[] = [], outer?: Frame) {
    this.prefix = prefix;
    this.passes = passes;
    this.#outer = outer;
  }

  enter(pass: LoopPass): Frame {
    return new Frame(`${this.prefix}${pass.loop.name}[${pass.index}]/`, [pass, ...this.passes], this);
  }

  resultOf(step: Step): ActionResult | undefined {
    return this.results.get(step) ?? this.#outer?.resultOf(step);
  }

  /** Gives each action of a loop that has ended one result for all of its passes. */
  summarizeLoop(loop: Step, frames: Frame[]): void {
    const all = new Map<Step, ActionResult[]>();
    for (const { results } of frames) {
      for (const [step, result] of results) all.get(step)?.push(result) ?? all.set(step, [result]);
    }
    for (const [step, passes] of all) {
      const telling = loop.type === "Until" ? passes.at(-1) : worstOf(passes);
      if (!telling) continue;
      const outputs = loop.type === "Until" ? telling.outputs : passes.map((pass) => pass.outputs ?? null);
      this.results.set(step, { ...telling, ...spanOf(passes), outputs, passes });
    }
  }
}

function worstOf(passes: ActionResult[]): ActionResult | undefined {
  const ran = passes.filter(({ status }) => status !== "Skipped");
  return ran.find(({ status }) => status !== "Succeeded") ?? ran[0] ?? passes[0];
}

function spanOf(passes: ActionResult[]): Pick<ActionResult, "startedAt" | "endedAt" | "isMadeUp"> {
  return {
    startedAt: passes.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity),
    endedAt: passes.reduce((last, { endedAt }) => Math.max(last, endedAt), 0),
    isMadeUp: passes.some(({ isMadeUp }) => isMadeUp),
  };
}
