import { bodyOf, checkStatus, type Fixes } from "../../../clients/rest/replies.ts";
import {
  readSubscription,
  type Subscription,
  type SubscriptionRequest,
  type Subscriptions,
} from "../../../clients/rest/subscriptions.ts";
import { SHAREPOINT, type SharePointClient } from "./client.ts";

const GRANT =
  "For notices, give the app SharePoint's application permission Sites.ReadWrite.All. Or set notices: false.";
const FIXES: Fixes = {
  400: "Check that publicUrl is https, can be reached from the internet, and answers within 5 seconds.",
  401: GRANT,
  403: GRANT,
};

/** The webhooks of one list. */
export class ListWebhooks implements Subscriptions {
  /** SharePoint grants 180 days. One that is left behind should not call for so long. */
  readonly longestMs = 30 * 86_400_000;
  readonly #sharePoint: SharePointClient;
  readonly #listPath: () => Promise<string>;

  constructor(sharePoint: SharePointClient, listPath: () => Promise<string>) {
    this.#sharePoint = sharePoint;
    this.#listPath = listPath;
  }

  async resource(): Promise<string> {
    return this.#sharePoint.web + (await this.#listPath());
  }

  /** SharePoint takes a list's URL as the resource, and gives back its id. Here it is always the URL. */
  async list(): Promise<Subscription[]> {
    const resource = await this.resource();
    const rows = await this.#sharePoint.all(`${resource}/subscriptions`, FIXES);
    return rows.map((row) => ({ ...readSubscription(SHAREPOINT, row), resource }));
  }

  async create({ expiresAt, ...request }: SubscriptionRequest): Promise<Subscription> {
    const { resource } = request;
    const body = { ...request, expirationDateTime: new Date(expiresAt).toISOString() };
    const reply = await this.#sharePoint.send({ method: "POST", url: `${resource}/subscriptions`, body });
    return { ...readSubscription(SHAREPOINT, bodyOf(SHAREPOINT, reply, FIXES)), resource };
  }

  /** The reply has no body: SharePoint grants what is asked, or refuses. */
  async renew(subscription: Subscription, expiresAt: number): Promise<number | undefined> {
    const body = { expirationDateTime: new Date(expiresAt).toISOString() };
    const reply = await this.#sharePoint.send({ method: "PATCH", url: urlOf(subscription), body });
    if (reply.status === 404) return undefined;
    checkStatus(SHAREPOINT, reply, FIXES);
    return expiresAt;
  }

  async remove(subscription: Subscription): Promise<void> {
    const reply = await this.#sharePoint.send({ method: "DELETE", url: urlOf(subscription) });
    if (reply.status !== 404) checkStatus(SHAREPOINT, reply, FIXES);
  }
}

function urlOf({ resource, id }: Subscription): string {
  return `${resource}/subscriptions('${encodeURIComponent(id)}')`;
}
