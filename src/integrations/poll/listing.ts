import { type HttpReply, headerOf } from "../../clients/http/exchange.ts";
import { isSendable } from "../../clients/http/header-rules.ts";
import type { RestClient, RestRequest } from "../../clients/rest/client.ts";
import { bodyOf } from "../../clients/rest/replies.ts";
import { Trail } from "../../clients/rest/trail.ts";
import type { Clock } from "../../core/clock.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { type Scope, toText } from "../../wdl/expressions/index.ts";
import { evaluate, scopeOf, wrongValue } from "./evaluate.ts";
import { firstUrl, nextUrl } from "./paging.ts";
import type { PollSettings } from "./settings.ts";

export const SERVICE = "The API";

/** The list behind a poll's URL. */
export class Listing {
  readonly #settings: PollSettings;
  readonly #client: RestClient;
  readonly #clock: Clock;
  #cached: { url: string; etag: string; reply: HttpReply } | undefined;

  constructor(settings: PollSettings, client: RestClient, clock: Clock) {
    this.#settings = settings;
    this.#client = client;
    this.#clock = clock;
  }

  /** The items of each page. It ends only after the last one: else it rejects with a problem. */
  async *pages(start: string): AsyncGenerator<Json[]> {
    const { paging } = this.#settings;
    const trail = new Trail(SERVICE);
    let url: string | undefined = firstUrl(start, paging);
    for (let pages = 1, count = 0; url !== undefined; pages++) {
      const scope = await this.#read(url);
      const items = this.#itemsOf(scope);
      // Numbered URLs never repeat. An API that ignores the number gives itself away by repeating the page.
      trail.pass("first" in paging && items.length > 0 ? writeJson(items) : url);
      yield items;
      count += items.length;
      url = nextUrl(paging, { url, scope, pages, items: count, isEmpty: items.length === 0 });
    }
  }

  async #read(url: string): Promise<Scope> {
    const request = this.#request(url);
    const cached = this.#cached?.url === url ? this.#cached : undefined;
    if (cached) request.headers = { ...request.headers, "if-none-match": cached.etag };
    const answer = await this.#client.send(request);
    const reply = cached && answer.status === 304 ? cached.reply : answer;
    const body = bodyOf(SERVICE, reply);

    // A page's ETag does not change when another page appears behind it.
    const etag = this.#settings.paging.type === "none" && !request.body && headerOf(reply, "etag");
    this.#cached = etag ? { url, etag, reply } : undefined;
    const headers = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(", ")]);
    return scopeOf(body, this.#clock, Object.fromEntries(headers));
  }

  #request(url: string): RestRequest {
    const scope = scopeOf(null, this.#clock);
    const headers: Record<string, string> = {};
    for (const [name, template] of this.#settings.headers) {
      const value = toText(evaluate(`headers.${name}`, template, scope));
      if (!isSendable(value))
        throw wrongValue(`headers.${name}`, value, "one line of Latin-1", "Check for line breaks.");
      headers[name] = value;
    }
    const { body } = this.#settings;
    return body
      ? { url, headers, method: "POST", body: evaluate("body", body, scope), isRepeatable: true }
      : { url, headers };
  }

  /** An error in the shape of a success must not pass for an empty list. */
  #itemsOf(scope: Scope): Json[] {
    const items = evaluate("items", this.#settings.items, scope);
    if (Array.isArray(items)) return items;
    throw wrongValue(
      "items",
      items,
      "a list",
      "Make it pick the list out of the reply, as \"@triggerBody()?['value']\" does.",
    );
  }
}
