import type { Recognition } from "../../core/identity.ts";
import type { Engine } from "../engine.ts";
import type {
  Acceptance,
  AttemptReport,
  AttemptToken,
  ClaimRelease,
  ClaimRequest,
  LeaseRenewal,
  LockExtension,
  MemoryQuery,
  NewEvent,
  Progress,
  Queue,
  ReportResult,
  RouteClaim,
  RouteMemory,
  Settlement,
  SettleResult,
} from "../queue.ts";
import type { CommandOutput, RunCommand, StoreCommand } from "../rules/index.ts";
import { ClaimedEvents } from "./claimed-events.ts";
import { GroupCommit } from "./group-commit.ts";

/** The queue's verbs on either database. */
export class EngineQueue implements Queue {
  readonly #commits: GroupCommit;
  readonly #events: ClaimedEvents;
  readonly #listeners = new Set<(routes: Set<string | null>) => void>();
  readonly #backlogs = new Map<string, number>();
  #woken = new Set<string | null>();

  constructor(engine: Engine) {
    this.#events = new ClaimedEvents(engine.sql);
    this.#commits = new GroupCommit(
      (commands) => engine.commit(commands),
      (commands) => this.#callForClaims(commands),
    );
    engine.watch((route) => {
      // A renaming changes even events.
      this.#events.forget();
      this.wake(route);
    });
  }

  /** Lets the other parts of the store share the queue's commits. */
  readonly run: RunCommand = (verb, input) =>
    this.#commits.add({ verb, input } as StoreCommand) as Promise<CommandOutput<typeof verb>>;

  /** It sees its answer before the claim in the same commit does, which then finds the events kept. */
  accept(events: NewEvent[], progress?: Progress): Promise<Acceptance[]> {
    return this.run("accept", { events, progress }).then((acceptances) => {
      for (const [index, event] of events.entries()) this.#events.keep(event, acceptances[index] as Acceptance);
      return acceptances;
    });
  }

  recognise(event: NewEvent, routes: string[]): Promise<Recognition<{ seq: number }>> {
    return this.run("recogniseEvent", { event, routes });
  }

  recall(question: MemoryQuery): Promise<RouteMemory> {
    return this.run("recall", question);
  }

  async claim(request: ClaimRequest): Promise<RouteClaim[]> {
    const claims = await this.run("claim", request);
    for (const { route, backlog } of claims) this.#backlogs.set(route, backlog);
    const jobs = await this.#events.join(claims.flatMap((claim) => claim.jobs));
    return claims.map((claim) => ({ ...claim, jobs: jobs.splice(0, claim.jobs.length) }));
  }

  renew(renewal: LeaseRenewal): Promise<number[]> {
    return this.run("renew", renewal);
  }

  settle(settlement: Settlement): Promise<SettleResult> {
    return this.run("settle", settlement);
  }

  async release(release: ClaimRelease): Promise<void> {
    await this.run("release", release);
  }

  issueToken(token: AttemptToken): Promise<boolean> {
    return this.run("issueToken", token);
  }

  lock(tokens: AttemptToken[], lockMs: number): Promise<{ held: number[]; until: number }> {
    return this.run("lock", { tokens, lockMs });
  }

  extendLock(hash: string, lockMs: number): Promise<LockExtension> {
    return this.run("extendLock", { hash, lockMs });
  }

  routeOfToken(hash: string): Promise<string | null> {
    return this.run("routeOfToken", hash);
  }

  async report(report: AttemptReport): Promise<ReportResult> {
    try {
      const reported = await this.run("report", report);
      if (reported.result === "settled") this.wake(reported.route);
      return reported;
    } catch (error) {
      // It may have been committed all the same, and only its answer would have told the route.
      this.wake(null);
      throw error;
    }
  }

  backlog(route: string): number {
    return this.#backlogs.get(route) ?? 0;
  }

  wake(route: string | null): void {
    this.#woken.add(route);
    this.#commits.open();
  }

  watch(listener: (routes: Set<string | null>) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  drained(): Promise<void> {
    return this.#commits.drained();
  }

  #callForClaims(commands: StoreCommand[]): void {
    const routes = this.#woken;
    this.#woken = new Set();
    for (const command of commands) addRoutesWithWork(command, routes);
    if (routes.size > 0) for (const listener of this.#listeners) listener(routes);
  }
}

/** A new job is work, a settled one makes room for more, and a lock needs someone to see that it runs out. */
function addRoutesWithWork(command: StoreCommand, routes: Set<string | null>): void {
  switch (command.verb) {
    case "accept":
      for (const { jobs } of command.input.events) for (const { route } of jobs) routes.add(route);
      break;
    case "settle":
      routes.add(command.input.route);
      break;
    case "lock":
      for (const { route } of command.input.tokens) routes.add(route);
      break;
  }
}
