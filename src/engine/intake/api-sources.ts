import type { EventReceipt } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import type { Source, SubmittedEvent } from "../../core/source.ts";

/**
 * Passes an event that a flow or a program sends through the API to the source that the request names. Only a source of
 * the type `api` takes such events: a webhook source would have its `auth` bypassed.
 */
export class ApiSources {
  readonly #sources: Map<string, Source>;

  constructor(sources: Map<string, Source>) {
    this.#sources = sources;
  }

  get sources(): string[] {
    return [...this.#sources].filter(([, source]) => source.send).map(([name]) => name);
  }

  async send(name: string, event: SubmittedEvent): Promise<EventReceipt> {
    const source = this.#sources.get(name);
    if (source?.send) return source.send(event);
    const names = this.sources.join(", ");
    throw new Problem({
      code: "unknown-source",
      status: 404,
      problem: "No source of this name has the type api.",
      mend: names ? `Those that have it are: ${names}.` : "Add one to the configuration.",
    });
  }
}
