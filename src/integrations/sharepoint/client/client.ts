import type { EntraSettings } from "../../../clients/entra/settings.ts";
import type { HttpReply } from "../../../clients/http/exchange.ts";
import { RestClient, type RestOptions, type RestRequest } from "../../../clients/rest/client.ts";
import { readODataPage } from "../../../clients/rest/odata.ts";
import { bodyOf, type Fixes } from "../../../clients/rest/replies.ts";
import { Trail } from "../../../clients/rest/trail.ts";
import type { Allowance } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";

export const SHAREPOINT = "SharePoint";

const GRANT = "SharePoint's application permission Sites.Read.All, which is not Microsoft Graph's of the same name";
export const READ_FIXES: Fixes = {
  401: `Check auth, and that the app has ${GRANT}.`,
  403: `Give the app ${GRANT}.`,
  404: "Check that site is the site's own address, and that the list has not been deleted.",
};

export interface SharePointOptions {
  /** Without a final slash. */
  site: string;
  auth: EntraSettings;
  allowance: Allowance;
  clock: Clock;
  /** Closes it. */
  signal: AbortSignal;
}

export function sharePointAt(origin: string, options: Omit<RestOptions, "service" | "origin">): RestClient {
  // With less metadata, an item has no ETag.
  const headers = { accept: "application/json;odata=minimalmetadata" };
  return new RestClient({ ...options, service: SHAREPOINT, origin, headers });
}

/** Calls the REST API of one site. A `url` is a path below `/_api/web`, or a whole link that SharePoint gave. */
export class SharePointClient {
  readonly site: string;
  readonly web: string;
  readonly #rest: Pick<RestClient, "send">;

  /** Sites of one origin can share `rest`, and with it their token and connections. */
  constructor({ site, ...options }: SharePointOptions | { site: string; rest: Pick<RestClient, "send"> }) {
    this.site = site;
    this.web = `${site}/_api/web`;
    this.#rest = "rest" in options ? options.rest : sharePointAt(new URL(site).origin, options);
  }

  /** Gives the reply, whatever its status. */
  send({ url, ...request }: RestRequest): Promise<HttpReply> {
    return this.#rest.send({ ...request, url: url.startsWith("/") ? this.web + url : url });
  }

  async get(url: string, fixes = READ_FIXES): Promise<Json> {
    return bodyOf(SHAREPOINT, await this.send({ url }), fixes);
  }

  async *pages(url: string, fixes = READ_FIXES): AsyncGenerator<JsonObject[]> {
    const trail = new Trail(SHAREPOINT);
    for (let link: string | undefined = url; link !== undefined; ) {
      trail.pass(link);
      const body: Json = await this.get(link, fixes);
      const { rows, nextLink } = readODataPage(SHAREPOINT, body);
      yield rows;
      // SharePoint speaks OData 3, where the name has no @.
      link = asName(member(body, "odata.nextLink")) ?? nextLink;
    }
  }

  async all(url: string, fixes = READ_FIXES): Promise<JsonObject[]> {
    const all: JsonObject[] = [];
    for await (const rows of this.pages(url, fixes)) all.push(...rows);
    return all;
  }
}
