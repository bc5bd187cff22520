import { z } from "zod";
import { duration, oneOrMore, writeDuration } from "../../core/settings.ts";
import type { JobRecord } from "../../store/history/index.ts";
import { PeriodicTask, type TaskContext } from "../periodic-task.ts";
import { type DeadLetters, type DecisionRequest, MAX_SELECTION } from "./decisions.ts";

const CHECK_EVERY_MS = 60_000;

const reason = z.enum(["attempts-exhausted", "deadline", "expired", "rejected"], {
  error: ({ input }) =>
    input === "outcome-unknown"
      ? "Such a call may have taken effect, so only a person can send it again. Remove this reason."
      : "No rule can fix this. Use attempts-exhausted, deadline, expired or rejected.",
});

export const reprocessRule = z
  .strictObject({
    every: duration.describe("How often the rule runs."),
    reasons: oneOrMore(reason).default(["attempts-exhausted", "deadline"]).describe("The dead letters that it takes."),
    maxAge: duration.prefault("7d").describe("It leaves those that were dead-lettered longer ago."),
    times: z.int().min(1).max(100).default(3).describe("It leaves those that have been reprocessed this often."),
    limit: z.int().min(1).max(MAX_SELECTION).default(100).describe("The most that one run takes, the oldest."),
    pace: z.number().min(0.001).optional().describe("How many of the new jobs become due in each second."),
  })
  .describe("Reprocesses dead letters on a schedule.");

type ReprocessRule = z.output<typeof reprocessRule>;

export interface RouteReprocessRule {
  route: string;
  rule: ReprocessRule;
}

/** Runs each route's `reprocess` rule once in each period of `every`, on whichever node gets there first. */
export class ReprocessRules {
  readonly #deadLetters: DeadLetters;
  readonly #context: TaskContext<"history" | "monitoring" | "now">;
  readonly #tasks: PeriodicTask[];

  constructor(
    routes: RouteReprocessRule[],
    deadLetters: DeadLetters,
    context: TaskContext<"history" | "monitoring" | "now">,
  ) {
    this.#deadLetters = deadLetters;
    this.#context = context;
    this.#tasks = routes.map(({ route, rule }) => {
      const everyMs = Math.min(rule.every, CHECK_EVERY_MS);
      return new PeriodicTask({ name: `reprocess/${route}`, everyMs, work: () => this.#run(route, rule) }, context);
    });
  }

  start(): void {
    for (const task of this.#tasks) task.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#tasks.map((task) => task.stop()));
  }

  async #run(route: string, rule: ReprocessRule): Promise<void> {
    const { store } = this.#context;
    // Skip a route that an operator or a restore from backup has paused: its dead letters' work may be done already.
    const pauses = await store.control.pauses.list();
    if (pauses.some((each) => each.route === route && each.paused?.by === "operator")) return;

    const now = await store.now();
    if (!(await store.monitoring.marks.raise(`reprocess/${route}`, now - (now % rule.every)))) return;

    const request: DecisionRequest = {
      action: "reprocess",
      actor: "rule",
      reason: `The route's rule, which runs every ${writeDuration(rule.every)}.`,
      filter: { route },
      // Leave out jobs that may have had an effect. `decide` would skip them too, but audit each skip at every run.
      isEligible: async (job) =>
        (await this.#matches(job, rule, now)) && !(await this.#deadLetters.mayRepeatEffect(job)),
      limit: rule.limit,
      pace: rule.pace,
    };
    // Check first, so that a run with nothing to reprocess leaves no entry in the audit log.
    if (await this.#deadLetters.wouldMoveAny(request)) await this.#deadLetters.decide(request);
  }

  async #matches(job: JobRecord, { reasons, maxAge, times }: ReprocessRule, now: number): Promise<boolean> {
    if (!reasons.some((reason) => reason === job.reason) || job.updatedAt < now - maxAge) return false;
    let earlierId = job.requeuedFrom;
    for (let reprocessed = 1; earlierId !== null; reprocessed++) {
      if (reprocessed === times) return false;
      earlierId = (await this.#context.store.history.jobs.find(earlierId))?.requeuedFrom ?? null;
    }
    return true;
  }
}
