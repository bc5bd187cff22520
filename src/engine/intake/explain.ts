import type { Clock } from "../../core/clock.ts";
import type { EventFields, IncomingEvent, Trigger } from "../../core/event.ts";
import type { Resemblance } from "../../core/identity.ts";
import { Problem } from "../../core/problem.ts";
import type { GateMemory } from "../../store/queue.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import { describe, type SourceRules } from "./describe.ts";
import { explainRoute, type RouteExplanation } from "./explanation/route.ts";
import type { RouteRules } from "./gates.ts";
import { buildEvent, type SourceWithRoutes } from "./prepare.ts";

export interface ExplainerOptions {
  sources: Record<string, SourceRules>;
  routes: Record<string, RouteRules>;
  /** The events that a source would make of a request, by its sender's conventions. */
  readSample(source: string, sample: Trigger): IncomingEvent[];
  memory: GateMemory;
  clock: Clock;
}

export interface EventExplanation {
  /** `eventId` is null if the event has none of its own. */
  event: Pick<EventFields, "type" | "subject" | "version" | "actor"> & { source: string; eventId: string | null };
  /** The event whose id it repeats. If there is one, no route sees it. */
  duplicateOf: number | null;
  routes: RouteExplanation[];
  /** What a reader could otherwise get wrong. */
  notes: string[];
}

const STORED_EVENT_NOTE =
  "The gates show what would happen if this event came now, under a new id. They have learnt from it and from later " +
  "events, and the configuration may have changed, so this can differ from what was recorded.";

/** Says what intake and the store would make of an event, and changes nothing. Throws the problem that would refuse it. */
export class Explainer {
  readonly #options: ExplainerOptions;

  constructor(options: ExplainerOptions) {
    this.#options = options;
  }

  async sample(source: string, sample: Trigger): Promise<EventExplanation> {
    const feed = this.#feed(source);
    const events = this.#options.readSample(source, sample);
    const [first] = events;
    if (!first) throw emptyBatch();

    const routes = feed.routes.map(([name]) => name);
    const recognition = await this.#options.memory.recognise(buildEvent(first, feed), routes);
    const explanation = await this.#explain(first, feed, recognition.resemblance);
    const duplicateOf = recognition.duplicateOf?.seq ?? null;
    const notes = events.length > 1 ? [`The sample is a batch of ${events.length} events. This is the first.`] : [];
    if (duplicateOf !== null) {
      notes.push(`Its id repeats event ${duplicateOf}, so it would start nothing. The gates show it under a new id.`);
    }
    return { ...explanation, duplicateOf, notes };
  }

  /** What the sender's convention gave cannot be read from the trigger again, so the recorded fields stand in. */
  async stored(record: EventFields & { source: string; duplicateOf: number | null }, trigger: Trigger) {
    const { source, eventId, type, subject, version, actor, duplicateOf } = record;
    const known = Object.entries({ eventId, type, subject, version, actor }).filter(([, value]) => value !== null);
    const explanation = await this.#explain({ ...trigger, fields: Object.fromEntries(known) }, this.#feed(source));
    return { ...explanation, duplicateOf, notes: [STORED_EVENT_NOTE] } satisfies EventExplanation;
  }

  async #explain(incoming: IncomingEvent, feed: SourceWithRoutes, resemblance?: Resemblance) {
    const { memory, clock } = this.#options;
    const scope = triggerScope(incoming, clock);
    const description = describe(incoming, feed.rules, scope, clock.now());
    const routes = await Promise.all(
      feed.routes.map((route) => explainRoute(route, description, scope, memory, resemblance)),
    );

    const { type, subject, version, actor } = description;
    const eventId = description.identity === "made" ? null : description.eventId;
    return { event: { source: feed.source, eventId, type, subject, version, actor }, routes };
  }

  #feed(source: string): SourceWithRoutes {
    const { sources, routes, clock } = this.#options;
    const rules = Object.hasOwn(sources, source) ? sources[source] : undefined;
    if (!rules) throw unknownSource(Object.keys(sources));
    return {
      source,
      rules,
      routes: Object.entries(routes).filter(([, route]) => route.source.includes(source)),
      clock,
    };
  }
}

function unknownSource(names: string[]): Problem {
  return new Problem({
    code: "unknown-source",
    status: 404,
    problem: "The configuration has no source of this name.",
    mend: `Its sources are: ${names.join(", ")}.`,
  });
}

function emptyBatch(): Problem {
  return new Problem({
    code: "empty-batch",
    status: 422,
    problem: "The sample is a batch with no events.",
    mend: "Put an event in it.",
  });
}
