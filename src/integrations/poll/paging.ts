import { percentEncode } from "../../clients/http/url.ts";
import { asName, type Json, member } from "../../core/json.ts";
import type { Scope } from "../../wdl/expressions/index.ts";
import { evaluate, wrongValue } from "./evaluate.ts";
import type { PollSettings } from "./settings.ts";

type Paging = PollSettings["paging"];

const LINK = /<([^<>]*)>((?:"[^"]*"|[^<"])*)/g;
const RELATIONS = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))/i;

/** How far a read has come. */
export interface Progress {
  /** That of the page just read. */
  url: string;
  /** Has that page's reply. */
  scope: Scope;
  isEmpty: boolean;
  pages: number;
  items: number;
}

export function firstUrl(url: string, paging: Paging): string {
  return "first" in paging ? withParameter(url, paging.parameter, String(paging.first)) : url;
}

/** Undefined after the last page. A short page is not the last: a service may give fewer items than it is asked for. */
export function nextUrl(paging: Paging, { url, scope, isEmpty, pages, items }: Progress): string | undefined {
  if (paging.type === "none") return undefined;
  if (paging.type === "link")
    return resolve(paging.next ? evaluate("paging.next", paging.next, scope) : usualLink(scope), url);

  const hasMore = paging.more && evaluate("paging.more", paging.more, scope);
  if (hasMore !== undefined && typeof hasMore !== "boolean") throw wrongValue("paging.more", hasMore, "true or false");
  if (hasMore === false) return undefined;
  if (paging.type !== "cursor") {
    const number = paging.first + (paging.type === "page" ? pages : items);
    return isEmpty && !hasMore ? undefined : withParameter(url, paging.parameter, String(number));
  }

  const next = evaluate("paging.next", paging.next, scope);
  const cursor = asName(next);
  if (cursor !== undefined) return withParameter(url, paging.parameter, cursor);
  if (hasMore || !isNothing(next)) throw wrongValue("paging.next", next, "a cursor");
  return undefined;
}

/** Sets one parameter, and leaves the spelling of the others alone. */
export function withParameter(url: string, name: string, value: string): string {
  const [path, ...query] = url.split("?");
  const others = query
    .join("?")
    .split("&")
    .filter((pair) => pair !== "" && !new URLSearchParams(pair).has(name));
  const encode = (text: string) => text.replace(/[^\w.~$-]+/g, percentEncode);
  return `${path}?${[...others, `${encode(name)}=${encode(value)}`].join("&")}`;
}

function usualLink({ triggerOutputs: { headers, body } }: Scope): Json {
  for (const [, target = "", parameters = ""] of (asName(member(headers, "link")) ?? "").matchAll(LINK)) {
    const [, quoted, bare = ""] = RELATIONS.exec(parameters) ?? [];
    if ((quoted ?? bare).toLowerCase().split(" ").includes("next")) return target;
  }
  return member(body, "@odata.nextLink") ?? null;
}

function resolve(link: Json, base: string): string | undefined {
  if (isNothing(link)) return undefined;
  if (typeof link !== "string" || !URL.canParse(link, base)) throw wrongValue("paging.next", link, "a URL");
  return new URL(link, base).href.replace(/#.*/, "");
}

function isNothing(value: Json): boolean {
  return value === null || value === "";
}
