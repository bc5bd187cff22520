import type { Clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import type { Store } from "../../store/store.ts";
import { SignInThrottle } from "./attempts.ts";
import { Authenticator } from "./callers.ts";
import type { IsSecure } from "./cookies.ts";
import { FailureCookie } from "./oidc-failures.ts";
import { TrustedProxies } from "./proxies.ts";
import { Sessions } from "./sessions.ts";
import type { AccessSettings } from "./settings.ts";

export interface AccessOptions {
  access: AccessSettings;
  /** Where people reach the console. It is known once the server listens. */
  consoleUrl(): string;
  store: Pick<Store, "access">;
  clock: Clock;
  log: Log;
}

export type Access = ReturnType<typeof createAccess>;

/** The parts that together tell who is calling. */
export function createAccess({ access: { server, signIn: settings }, consoleUrl, store, clock, log }: AccessOptions) {
  const proxies = new TrustedProxies(server.trustedProxies);
  // The console's own address counts too, so that a proxy which was left out of the list costs no cookie its safety.
  const isSecure: IsSecure = ({ raw, host }) =>
    proxies.isSecure(raw) || `${consoleUrl()}/`.toLowerCase().startsWith(`https://${host}/`);
  const attempts = new SignInThrottle(clock, log);
  const sessions = new Sessions({ records: store.access.sessions, settings, proxies, isSecure, clock });
  const callers = new Authenticator({ store, sessions, attempts, proxies });
  const lastFailure = new FailureCookie(isSecure);
  return { settings, proxies, isSecure, attempts, sessions, callers, lastFailure, consoleUrl, clock, log };
}
