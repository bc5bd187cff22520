import { hash } from "node:crypto";
import { createSecureContext } from "node:tls";
import { type EntraSettings, entraSettings } from "../../../../clients/entra/settings.ts";
import { EntraTokens } from "../../../../clients/entra/tokens.ts";
import { HttpClient } from "../../../../clients/http/client.ts";
import { isPrivate } from "../../../../clients/http/loopback.ts";
import { noToken } from "../../../../clients/rest/client.ts";
import type { Clock } from "../../../../core/clock.ts";
import type { Json } from "../../../../core/json.ts";
import { objectAt, textAt } from "../../../../wdl/definitions/values.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../../../shared/live/errand.ts";
import { Parameters } from "../parameters.ts";
import { refusal } from "../sent.ts";
import type { LiveSettings } from "../settings.ts";
import { checkOrigin, isAmong } from "./origins.ts";

const MICROSOFT_AUTHORITIES = [
  "https://login.microsoftonline.com",
  "https://login.windows.net",
  "https://login.microsoft.com",
  "https://login.microsoftonline.us",
  "https://login.chinacloudapi.cn",
];
/** Credentials may come from an event, so there can be any number of them. */
const MAX_KEPT = 100;

/** How one request is signed in. */
export interface SignIn {
  authorization?: string;
  /** Set if the connection itself carries the credential. It is the caller's to close. */
  client?: HttpClient;
  /** To be called after a 401. */
  forget?(): void;
}

/** Whether it names a credential that only Azure holds, or a key in a form that Node cannot sign with. */
export function needsIdentity(authentication: Json | undefined): boolean {
  const type = typeOf(authentication);
  return type === "managedserviceidentity" || (type === "activedirectoryoauth" && !!textAt(authentication, "pfx"));
}

/** Turns an HTTP action's `authentication` into a credential for one origin. */
export class Authenticator {
  readonly #settings: LiveSettings;
  readonly #client: HttpClient;
  readonly #clock: Clock;
  readonly #tokens = new Map<string, EntraTokens>();

  constructor(settings: LiveSettings, client: HttpClient, clock: Clock) {
    this.#settings = settings;
    this.#client = client;
    this.#clock = clock;
  }

  async signIn(authentication: Json | undefined, origin: string, errand: Errand): Promise<SignIn> {
    const type = typeOf(authentication);
    if (!authentication || type === "none") return {};
    if (!isPrivate(new URL(origin))) {
      throw refusal("The action would send its credential over plain http.", "Use https; http is for localhost only.");
    }
    const given = new Parameters(objectAt(authentication));
    if (needsIdentity(authentication)) return this.#bearer(this.#identity(given, origin), errand);
    switch (type) {
      case "raw":
        return { authorization: given.text("value") };
      case "basic": {
        const pair = `${given.optional("username") ?? ""}:${given.optional("password") ?? ""}`;
        return { authorization: `Basic ${Buffer.from(pair).toString("base64")}` };
      }
      case "activedirectoryoauth":
        return this.#bearer(this.#app(given, errand), errand);
      case "clientcertificate":
        return { client: new HttpClient(this.#clock, certificateIn(given)) };
      default:
        throw refusal(
          "The action's authentication is of no known type.",
          "Use Basic, Raw, ClientCertificate, ActiveDirectoryOAuth or ManagedServiceIdentity.",
        );
    }
  }

  #identity(given: Parameters, origin: string): EntraSettings {
    const app = this.#settings.identities?.find(({ origins }) => isAmong(origin, origins))?.auth;
    if (!app) throw refusal("No identity may sign in at the action's origin.", "Add the origin under identities.");
    return { ...app, audience: given.optional("audience") ?? app.audience };
  }

  #app(given: Parameters, { call }: Errand): EntraSettings {
    const required = ["tenant", "clientId", "secret", "audience"].map((name) => [name, given.text(name)]);
    const written = { type: "entra", ...Object.fromEntries(required), authority: given.optional("authority") };
    const { data: app, error } = entraSettings.safeParse(written);
    if (!app) throw refusal(`The ${error.issues[0]?.path.join()} of the authentication is not valid.`, "Correct it.");
    const allowed = [...MICROSOFT_AUTHORITIES, ...(this.#settings.allowOrigins ?? [])];
    checkOrigin(app.authority, call, ["authentication", "authority"], allowed);
    return app;
  }

  async #bearer(app: EntraSettings, errand: Errand): Promise<SignIn> {
    const key = hash("sha256", JSON.stringify(app), "base64");
    const tokens = this.#tokens.get(key) ?? new EntraTokens(app, this.#client, this.#clock);
    if (this.#tokens.size >= MAX_KEPT) this.#tokens.clear();
    this.#tokens.set(key, tokens);
    const grant = await errand.unlessGivenUp(tokens.get(CALL_TIMEOUT_MS));
    if (grant.kind === "failed") throw noToken(grant.cause);
    return { authorization: `Bearer ${grant.token}`, forget: () => tokens.drop(grant.token) };
  }
}

function typeOf(authentication: Json | undefined): string | undefined {
  return textAt(authentication, "type")?.toLowerCase();
}

function certificateIn(given: Parameters): { pfx: Buffer; passphrase: string } {
  const certificate = { pfx: Buffer.from(given.text("pfx"), "base64"), passphrase: given.optional("password") ?? "" };
  try {
    createSecureContext(certificate);
    return certificate;
  } catch {
    throw refusal(
      "The client certificate cannot be read.",
      "Give a PFX file in base64, made with AES, and its password.",
    );
  }
}
