import type { HttpReply } from "../../../clients/http/exchange.ts";
import { readUrl } from "../../../clients/http/url.ts";
import { foreignLink, RestClient, type RestRequest } from "../../../clients/rest/client.ts";
import { type ODataPage, readODataPage } from "../../../clients/rest/odata.ts";
import { bodyOf, type Fixes } from "../../../clients/rest/replies.ts";
import { Trail } from "../../../clients/rest/trail.ts";
import type { Allowances } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import type { Json } from "../../../core/json.ts";
import type { GraphSettings } from "./settings.ts";

export const GRAPH = "Microsoft Graph";

export interface GraphRequest extends RestRequest {
  /** A path below the version, such as `/users/ada`, or a whole link that Graph gave. */
  url: string;
}

export interface ReadOptions {
  headers?: Record<string, string> | undefined;
  fixes?: Fixes | undefined;
}

export class GraphClient {
  readonly #origin: string;
  readonly #rest: RestClient;

  /** `signal` closes it. */
  constructor(
    { auth, graphUrl, calls }: GraphSettings,
    { clock, allowances }: { clock: Clock; allowances: Allowances },
    signal: AbortSignal,
  ) {
    const allowance = allowances.of(tenantAllowance(auth.tenant), calls);
    this.#origin = graphUrl;
    this.#rest = new RestClient({ service: GRAPH, origin: graphUrl, auth, allowance, clock, signal });
  }

  /** Gives the reply, whatever its status. */
  send({ url, ...request }: GraphRequest): Promise<HttpReply> {
    return this.#rest.send({ ...request, url: url.startsWith("/") ? `${this.#origin}/v1.0${url}` : url });
  }

  /** Rejects with a problem unless the reply is a success, and JSON. */
  async get(url: string, { headers, fixes }: ReadOptions = {}): Promise<Json> {
    return bodyOf(GRAPH, await this.send({ url, headers }), fixes);
  }

  /** Throws a problem unless the link can be followed: one that is stored unchecked would stop every later read. */
  own(link: string): string {
    if (readUrl(link).origin !== this.#origin) throw foreignLink(GRAPH);
    return link;
  }

  /** Every page of a collection. `read` gets the body of one. */
  async *pages(url: string, read = (link: string): Promise<Json> => this.get(link)): AsyncGenerator<ODataPage> {
    const trail = new Trail(GRAPH);
    for (let link: string | undefined = url; link !== undefined; ) {
      trail.pass(link);
      const page: ODataPage = readODataPage(GRAPH, await read(link));
      yield page;
      link = page.nextLink;
    }
  }
}

/** The name of a tenant's allowance. SharePoint counts calls to itself and calls through Graph together. */
export function tenantAllowance(tenant: string): string {
  return `microsoft-365 ${tenant.toLowerCase()}`;
}
