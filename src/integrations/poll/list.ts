// Reads the list at a poll's URL, page by page, in the way that the `paging` setting describes.

import { isSendable } from "../../clients/http/headers.ts";
import { type HttpReply, headerOf, joinedHeadersOf } from "../../clients/http/result.ts";
import { percentEncode } from "../../clients/http/url.ts";
import type { RestClient, RestRequest } from "../../clients/rest/client.ts";
import { followPages, nextLinkValueOf, VisitedPages } from "../../clients/rest/paging.ts";
import { bodyOf } from "../../clients/rest/replies.ts";
import type { Clock } from "../../core/clock.ts";
import { asName, type Json, member, writeJson } from "../../core/json.ts";
import { type ExpressionScope, toText } from "../../wdl/expressions/index.ts";
import { evaluateSetting, type PollSettings, scopeOf, wrongValue } from "./settings.ts";

/** The polled API's name in error messages. */
export const POLLED_API = "The API";
/** One entry of a `Link` header: its target, and the parameters that follow. */
const LINK = /<([^<>]*)>((?:"[^"]*"|[^<"])*)/g;
const LINK_RELATIONS = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i;

type PagingSettings = PollSettings["paging"];

interface PolledPage {
  url: string;
  /** What the paging settings' expressions see: this page's body and headers. */
  scope: ExpressionScope;
  items: Json[];
  /** `pagesSoFar` and `itemsSoFar` include this page. */
  pagesSoFar: number;
  itemsSoFar: number;
}

export class PolledList {
  readonly #settings: PollSettings;
  readonly #client: RestClient;
  readonly #clock: Clock;
  #cached: { url: string; etag: string; reply: HttpReply } | undefined;

  constructor(settings: PollSettings, client: RestClient, clock: Clock) {
    this.#settings = settings;
    this.#client = client;
    this.#clock = clock;
  }

  /** The items of each page. Rejects with a problem if a page cannot be read, so no list is silently cut short. */
  async *pages(start: string): AsyncGenerator<Json[]> {
    const { paging } = this.#settings;
    const isNumbered = "first" in paging;
    const visited = new VisitedPages(POLLED_API);
    let pagesSoFar = 0;
    let itemsSoFar = 0;

    const read = async (url: string): Promise<PolledPage> => {
      const scope = await this.#fetch(url);
      const items = this.#itemsOf(scope);
      // With page numbers or offsets no URL repeats, so compare the items, to catch an API that ignores the number.
      visited.add(isNumbered && items.length > 0 ? writeJson(items) : url);
      pagesSoFar++;
      itemsSoFar += items.length;
      return { url, scope, items, pagesSoFar, itemsSoFar };
    };
    const first = isNumbered ? withParameter(start, paging.parameter, String(paging.first)) : start;
    for await (const { items } of followPages(first, read, (page) => nextUrl(paging, page))) yield items;
  }

  /** Fetches a page, and gives its body and headers as a scope for expressions. */
  async #fetch(url: string): Promise<ExpressionScope> {
    const request = this.#requestFor(url);
    const cached = this.#cached?.url === url ? this.#cached : undefined;
    if (cached) request.headers = { ...request.headers, "if-none-match": cached.etag };

    const received = await this.#client.send(request);
    const reply = cached && received.status === 304 ? cached.reply : received;
    const body = bodyOf(POLLED_API, reply);
    // Only an unpaged list is cached: a page's ETag does not change when another page appears after it.
    const etag = this.#settings.paging.type === "none" && !request.body && headerOf(reply, "etag");
    this.#cached = etag ? { url, etag, reply } : undefined;
    return scopeOf(body, this.#clock, joinedHeadersOf(reply, ", "));
  }

  #requestFor(url: string): RestRequest {
    const scope = scopeOf(null, this.#clock);
    const headers: Record<string, string> = {};
    for (const [name, template] of this.#settings.headers) {
      const key = `headers.${name}`;
      const value = toText(evaluateSetting(key, template, scope));
      if (!isSendable(value)) throw wrongValue(key, value, "one line of Latin-1", "Check for line breaks.");
      headers[name] = value;
    }
    const { body } = this.#settings;
    if (!body) return { url, headers };
    return { url, headers, method: "POST", body: evaluateSetting("body", body, scope), isRepeatable: true };
  }

  /** Throws unless `items` gives a list, so that an error sent with status 200 is not taken for an empty list. */
  #itemsOf(scope: ExpressionScope): Json[] {
    const items = evaluateSetting("items", this.#settings.items, scope);
    if (Array.isArray(items)) return items;
    const fix = "Make it pick the list out of the reply, as \"@triggerBody()?['value']\" does.";
    throw wrongValue("items", items, "a list", fix);
  }
}

/** Undefined after the last page. A short page need not be the last: an API may give fewer items than asked for. */
function nextUrl(paging: PagingSettings, page: PolledPage): string | undefined {
  const { url, scope } = page;
  if (paging.type === "none") return undefined;
  if (paging.type === "link") {
    return resolveLink(paging.next ? evaluateSetting("paging.next", paging.next, scope) : defaultLink(scope), url);
  }

  const hasMore = paging.more && evaluateSetting("paging.more", paging.more, scope);
  if (hasMore !== undefined && typeof hasMore !== "boolean") throw wrongValue("paging.more", hasMore, "true or false");
  if (hasMore === false) return undefined;
  if (paging.type !== "cursor") {
    const number = paging.first + (paging.type === "page" ? page.pagesSoFar : page.itemsSoFar);
    return page.items.length === 0 && !hasMore ? undefined : withParameter(url, paging.parameter, String(number));
  }

  const next = evaluateSetting("paging.next", paging.next, scope);
  const cursor = asName(next);
  if (cursor !== undefined) return withParameter(url, paging.parameter, cursor);
  if (hasMore || !isNullOrEmpty(next)) throw wrongValue("paging.next", next, "a cursor");
  return undefined;
}

/** Sets one query parameter, and keeps the others exactly as they are written. */
export function withParameter(url: string, name: string, value: string): string {
  const [path, ...query] = url.split("?");
  const others = query
    .join("?")
    .split("&")
    .filter((pair) => pair !== "" && !new URLSearchParams(pair).has(name));
  const encode = (text: string) => text.replace(/[^\w.~$-]+/g, percentEncode);
  return `${path}?${[...others, `${encode(name)}=${encode(value)}`].join("&")}`;
}

/** The `next` entry of the `Link` header, or else the body's OData next link. The caller checks that it is a URL. */
function defaultLink({ triggerOutputs: { headers, body } }: ExpressionScope): Json {
  for (const [, target = "", parameters = ""] of (asName(member(headers, "link")) ?? "").matchAll(LINK)) {
    const [, quoted, bare = ""] = LINK_RELATIONS.exec(parameters) ?? [];
    if ((quoted ?? bare).toLowerCase().split(" ").includes("next")) return target;
  }
  return nextLinkValueOf(body);
}

function resolveLink(link: Json, base: string): string | undefined {
  if (isNullOrEmpty(link)) return undefined;
  if (typeof link !== "string" || !URL.canParse(link, base)) throw wrongValue("paging.next", link, "a URL");
  return new URL(link, base).href.replace(/#.*/, "");
}

function isNullOrEmpty(value: Json): boolean {
  return value === null || value === "";
}
