import type { IncomingEvent, Trigger } from "../../core/event.ts";
import type { Problem } from "../../core/problem.ts";
import type { Source } from "../../core/source.ts";

/** For a sender whose requests are not events as they stand. */
export interface Format {
  /** The request's own event, and then any that are to be stored with it. It may ask the sender for more. */
  receive(trigger: Trigger): Promise<IncomingEvent[]>;
  /** The event from the request alone. */
  read(sample: Trigger): IncomingEvent;
  /** The same refusal, in the terms that this sender acts on. */
  refusal(problem: Problem): Problem;
  /** What the source does besides taking requests. */
  behind: Pick<Source, "watch" | "probe" | "concerns">;
}
