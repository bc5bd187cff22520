import type { Clock } from "../../core/clock.ts";
import type { EventFields, IncomingEvent, Trigger } from "../../core/event.ts";
import type { Resemblance } from "../../core/identity.ts";
import { Problem } from "../../core/problem.ts";
import type { GateMemory } from "../../store/queue.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import { explainRoute, type RouteExplanation } from "./explain-route.ts";
import { readFields, type SourceRules } from "./fields.ts";
import type { RouteRules } from "./gates.ts";
import { buildEvent, type IntakeConfig } from "./new-event.ts";

const STORED_EVENT_NOTE =
  "The gates show what would happen if this event came now, under a new id. They have learnt from it and from later " +
  "events, and the configuration may have changed, so this can differ from what was recorded.";

interface ExplainerOptions {
  sources: Record<string, SourceRules>;
  routes: Record<string, RouteRules>;
  /**
   * The events that the source would make of this request, with the fields that it finds in known headers and formats.
   */
  readSample(source: string, sample: Trigger): IncomingEvent[];
  memory: GateMemory;
  clock: Clock;
}

interface EventExplanation {
  /** `eventId` is null if the event has none of its own. */
  event: Pick<EventFields, "type" | "subject" | "version" | "actor"> & { source: string; eventId: string | null };
  /** The sequence number of the stored event that has the same id. A duplicate reaches no route. */
  duplicateOf: number | null;
  routes: RouteExplanation[];
  /** Remarks for the user on how to read the explanation. */
  notes: string[];
}

/**
 * Explains what intake and the store would do with an event, without storing anything. If intake would refuse the
 * event, the same problem is thrown.
 */
export class Explainer {
  readonly #options: ExplainerOptions;

  constructor(options: ExplainerOptions) {
    this.#options = options;
  }

  async sample(source: string, sample: Trigger): Promise<EventExplanation> {
    const config = this.#configOf(source);
    const events = this.#options.readSample(source, sample);
    const [first] = events;
    if (!first) throw emptyBatch();

    const routes = config.routes.map(([name]) => name);
    const recognition = await this.#options.memory.recognise(buildEvent(first, config), routes);
    const explanation = await this.#explain(first, config, recognition.resemblance);
    const duplicateOf = recognition.duplicateOf?.seq ?? null;
    const notes = events.length > 1 ? [`The sample is a batch of ${events.length} events. This is the first.`] : [];
    if (duplicateOf !== null) {
      notes.push(`Its id repeats event ${duplicateOf}, so it would start nothing. The gates show it under a new id.`);
    }
    return { ...explanation, duplicateOf, notes };
  }

  /**
   * Explains a stored event. It uses the recorded fields, since those that the source supplied, such as an id from a
   * header, cannot be read from the stored request again.
   */
  async stored(record: EventFields & { source: string; duplicateOf: number | null }, trigger: Trigger) {
    const { source, eventId, type, subject, version, actor, duplicateOf } = record;
    const known = Object.entries({ eventId, type, subject, version, actor }).filter(([, value]) => value !== null);
    const explanation = await this.#explain({ ...trigger, fields: Object.fromEntries(known) }, this.#configOf(source));
    return { ...explanation, duplicateOf, notes: [STORED_EVENT_NOTE] } satisfies EventExplanation;
  }

  async #explain(incoming: IncomingEvent, config: IntakeConfig, resemblance?: Resemblance) {
    const { memory, clock } = this.#options;
    const scope = triggerScope(incoming, clock);
    const fields = readFields(incoming, config.rules, scope, clock.now());
    const routes = await Promise.all(
      config.routes.map((route) => explainRoute(route, fields, scope, memory, resemblance)),
    );

    const { type, subject, version, actor } = fields;
    const eventId = fields.identity === "made" ? null : fields.eventId;
    return { event: { source: config.source, eventId, type, subject, version, actor }, routes };
  }

  #configOf(source: string): IntakeConfig {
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
