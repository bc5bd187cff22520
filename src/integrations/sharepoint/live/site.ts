import type { HttpReply } from "../../../clients/http/exchange.ts";
import { readUrl } from "../../../clients/http/url.ts";
import type { RestClient, RestRequest } from "../../../clients/rest/client.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import { replyOf } from "../../flow/live/http/reply.ts";
import { urlOf } from "../../flow/live/http/request.ts";
import type { Parameters } from "../../flow/live/parameters.ts";
import { EarlyReply, refusal } from "../../flow/live/sent.ts";
import type { Errand } from "../../shared/live/errand.ts";
import { SharePointClient } from "../client/client.ts";

export interface Tenant {
  origin: string;
  rest: RestClient;
}

/** The site that one call is about. */
export class Site {
  /** Without a final slash. */
  readonly url: string;
  readonly web: string;
  readonly errand: Errand;
  readonly parameters: Parameters;
  readonly rest: RestClient;
  /** For the reads around an operation: lists, columns, people. */
  readonly reader: SharePointClient;
  readonly #origin: string;

  constructor({ origin, rest }: Tenant, errand: Errand) {
    this.#origin = origin;
    this.errand = errand;
    this.parameters = errand.parameters;
    this.rest = rest;
    const dataset = this.parameters.matching("dataset", /^[^?#]+$/, "the address of a site");
    this.url = this.own(urlOf(dataset)).replace(/\/+$/, "");
    this.reader = new SharePointClient({ site: this.url, rest: { send: (request) => this.#read(request) } });
    this.web = this.reader.web;
  }

  /** Throws a problem unless the connection's credential may go there. */
  own(url: string): string {
    if (readUrl(url).origin === this.#origin) return url;
    throw refusal(
      `The action's address is not at ${this.#origin}, to which its connection is bound.`,
      "Correct the address, or the connection's url.",
    );
  }

  send(request: RestRequest): Promise<Reply> {
    return this.errand.send(this.rest, request);
  }

  /** It is tried again after a passing failure, so that one does not lose the result of a write. */
  async #read(request: RestRequest): Promise<HttpReply> {
    const reply = await this.errand.unlessGivenUp(this.rest.send({ ...request, signal: this.errand.signal }));
    // A person or a looked-up item may have been deleted, which is no failure.
    const mayBeGone = reply.status === 404 && /\/items\(\d+\)\?/.test(request.url);
    if (reply.status < 300 || mayBeGone) return reply;
    throw new EarlyReply(replyOf(reply));
  }
}
