import { MINUTE_MS } from "../../core/time-units.ts";
import { lastVisitMark } from "../../store/monitoring/index.ts";
import type { TaskContext } from "../rounds.ts";

/** Notes when consumers ask for a pull route's jobs, so that a route which nobody comes for can be told from a slow one. */
export class Visits {
  readonly #surroundings: TaskContext<"monitoring">;
  /** By route. */
  readonly #notedAt = new Map<string, number>();

  constructor(surroundings: TaskContext<"monitoring">) {
    this.#surroundings = surroundings;
  }

  /** It writes once a minute at most. It never rejects, as the consumer may have been given jobs already. */
  async record(route: string): Promise<void> {
    const { store, clock } = this.#surroundings;
    if (clock.elapsed() - (this.#notedAt.get(route) ?? Number.NEGATIVE_INFINITY) < MINUTE_MS) return;
    this.#notedAt.set(route, clock.elapsed());
    await store.monitoring.marks.raise(lastVisitMark(route), clock.now()).catch(() => this.#notedAt.delete(route));
  }
}
