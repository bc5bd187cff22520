// Reads collections that an API gives in pages.

import { shortDigest } from "../../core/crypto.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { unreadableReply } from "./replies.ts";

const MAX_PAGES = 100_000;

export interface ODataPage {
  rows: JsonObject[];
  nextLink: string | undefined;
  /** Where to ask for later changes. Only the last page of a delta query has it. */
  deltaLink: string | undefined;
}

/** Reads page after page, from the link or token `first`, until `nextOf` gives undefined. */
export async function* followPages<Content>(
  first: string,
  read: (link: string) => Promise<Content>,
  nextOf: (page: Content) => string | undefined,
): AsyncGenerator<Content> {
  let link: string | undefined = first;
  while (link !== undefined) {
    const page: Content = await read(link);
    yield page;
    link = nextOf(page);
  }
}

/** Every page of an OData collection. `readBody` fetches one link. Rejects with a problem if the links never end. */
export function odataPages(
  service: string,
  url: string,
  readBody: (link: string) => Promise<Json>,
): AsyncGenerator<ODataPage> {
  const visited = new VisitedPages(service);
  async function read(link: string): Promise<ODataPage> {
    visited.add(link);
    return readODataPage(service, await readBody(link));
  }
  return followPages(url, read, (page) => page.nextLink);
}

export async function allRows(pages: AsyncIterable<ODataPage>): Promise<JsonObject[]> {
  const all: JsonObject[] = [];
  for await (const { rows } of pages) all.push(...rows);
  return all;
}

/** Throws a problem unless the body is a page of rows, so that no other reply is taken for an empty collection. */
export function readODataPage(service: string, body: Json): ODataPage {
  const rows = member(body, "value");
  if (!Array.isArray(rows) || !rows.every(isJsonObject)) {
    throw unreadableReply(service, "it has no list of rows under value", "Check the address.");
  }
  return { rows, nextLink: nextLinkOf(body), deltaLink: asLink(member(body, "@odata.deltaLink")) };
}

export function nextLinkOf(body: Json): string | undefined {
  return asLink(nextLinkValueOf(body));
}

/** The next link as it was sent, whatever its type. In OData 3, which SharePoint's own API speaks, the name has no `@`. */
export function nextLinkValueOf(body: Json | undefined): Json {
  return member(body, "@odata.nextLink") ?? member(body, "odata.nextLink") ?? null;
}

function asLink(link: Json | undefined): string | undefined {
  return typeof link === "string" && link !== "" ? link : undefined;
}

/** Remembers the pages seen while a collection is read, to stop if its links lead in a circle or never end. */
export class VisitedPages {
  readonly #service: string;
  readonly #digests = new Set<string>();

  constructor(service: string) {
    this.#service = service;
  }

  /** `page` is a page's link, token or content. Throws a problem if it was added before, or if there are too many. */
  add(page: string): void {
    const digest = shortDigest(page);
    if (this.#digests.has(digest)) throw this.#endless("gave links to further pages that lead in a circle");
    if (this.#digests.size >= MAX_PAGES) throw this.#endless(`gave more than ${MAX_PAGES} pages in one read`);
    this.#digests.add(digest);
  }

  #endless(what: string): Problem {
    return new Problem({
      code: "endless-pages",
      problem: `${this.#service} ${what}.`,
      mend: "Nothing is lost. If it lasts, check how the source asks for pages.",
    });
  }
}

/** Thrown by a feed that cannot go on from its stored cursor. The source then lists everything again. */
export function cursorExpired(): Problem {
  return new Problem({
    code: "cursor-expired",
    problem: "The service no longer knows what has changed since the last read.",
    mend: "Everything is listed, and compared with what is known.",
  });
}
