import type { HttpClient } from "../../../../clients/http/client.ts";
import { type HttpUrl, readUrl } from "../../../../clients/http/url.ts";
import { MAX_PAGE_BYTES } from "../../../../clients/rest/client.ts";
import type { Clock } from "../../../../core/clock.ts";
import type { Json } from "../../../../core/json.ts";
import type { Reply } from "../../../../wdl/interpreter/index.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../../../shared/live/errand.ts";
import type { LiveSettings } from "../settings.ts";
import { Authenticator } from "./authentication.ts";
import { checkOrigin } from "./origins.ts";
import { headersOf, messageOf, urlOf } from "./request.ts";

/** Makes the requests of HTTP actions, and the polls that follow their 202s. */
export class HttpActions {
  readonly #allowed: string[] | undefined;
  readonly #client: HttpClient;
  readonly #authenticator: Authenticator;

  constructor(settings: LiveSettings, client: HttpClient, clock: Clock) {
    this.#allowed = settings.allowOrigins;
    this.#client = client;
    this.#authenticator = new Authenticator(settings, client, clock);
  }

  request(errand: Errand): Promise<Reply> {
    const { parameters, call } = errand;
    const url = readUrl(urlOf(parameters.text("uri"), parameters.value("queries")));
    checkOrigin(url.origin, call, ["uri"], this.#allowed);
    return this.#send(errand, url, parameters.value("authentication"));
  }

  /** The credential goes along only to the origin that it was first sent to. */
  poll(errand: Errand): Promise<Reply> {
    const { parameters, call } = errand;
    const first = parameters.optional("referrer");
    const home = first && readUrl(urlOf(first)).origin;
    const location = parameters.text("uri");
    const isRelative = !URL.canParse(location) && URL.canParse(location, first);
    const url = readUrl(urlOf(isRelative ? new URL(location, first).href : location));
    checkOrigin(url.origin, call, ["Location"], [...(home ? [home] : []), ...(this.#allowed ?? [])]);
    return this.#send(errand, url, url.origin === home ? parameters.value("authentication") : undefined);
  }

  async #send(errand: Errand, url: HttpUrl, authentication: Json | undefined): Promise<Reply> {
    const { parameters, idempotencyKey, signal } = errand;
    const message = messageOf(
      parameters.optional("method") ?? "GET",
      parameters.value("headers"),
      parameters.value("body"),
    );
    const cookie = parameters.optional("cookie");
    const { authorization, client, forget } = await this.#authenticator.signIn(authentication, url.origin, errand);
    const headers = {
      "user-agent": "onceflow",
      ...(message.method !== "GET" && { "idempotency-key": idempotencyKey }),
      ...message.headers,
      ...headersOf({ ...(cookie && { cookie }), ...(authorization && { authorization }) }),
    };
    const request = { ...url, ...message, headers, body: message.body ?? null, maxReplyBytes: MAX_PAGE_BYTES };
    const result = await (client ?? this.#client).send(request, CALL_TIMEOUT_MS, signal);
    await client?.close();
    if (result.kind === "reply" && result.status === 401) forget?.();
    return errand.conclude(result);
  }
}
