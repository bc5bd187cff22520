import { startOidcProvider } from "../../stand-ins/oidc-provider.ts";
import { clientOf } from "../../support/client.ts";
import { runService } from "../../support/service.ts";

export const FROM_CONSOLE = { "x-onceflow-console": "1" };

/** One source and one route, whose jobs wait for a consumer. */
export const queue = (source = {}) => ({
  sources: { in: { type: "webhook", auth: { type: "none" }, ...source } },
  routes: { out: { source: "in", target: { type: "pull" } } },
});

export const runWith = (settings = {}, options = {}) => runService({ ...queue(), ...settings }, options);

export async function runWithProvider({ oidc, people, ...signIn } = {}, options = {}) {
  const provider = await startOidcProvider({ people });
  const service = await runWith({ signIn: { ...signIn, oidc: { ...provider.settings, ...oidc } } }, options);
  provider.register(service.url);
  return { provider, service, browser: browserAt(service) };
}

/** Keeps the service's cookies, and calls as the console does. It follows no redirect by itself. */
export function browserAt({ url }, cookies = new Map()) {
  async function call(method, path, content, headers = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const reply = await clientOf(url).call(method, path, content, { cookie, ...headers });
    for (const line of [reply.headers["set-cookie"] ?? []].flat()) {
      const [name, value] = line.split(/[=;]/);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return reply;
  }
  const api = (path, content, headers) =>
    call(content === undefined ? "GET" : "POST", `/api/v1${path}`, content, { ...FROM_CONSOLE, ...headers });

  /**
   * Goes to the identity provider and presses a button there. Gives the path and query that the provider redirects to.
   */
  async function visitProvider(button, returnTo = "/") {
    const { location } = (await call("GET", `/api/v1/session/oidc?${new URLSearchParams({ returnTo })}`)).headers;
    const page = await (await fetch(location)).text();
    const [, action, request] = /action="(.+?)".*name="request" value="(.+?)"/s.exec(page);
    const person = [...page.matchAll(/value="(\d+)">(.*?)</g)].find(([, , name]) => name === button)?.[1] ?? "";
    const body = new URLSearchParams({ request, person });
    const answer = await fetch(new URL(action, location), { method: "POST", body, redirect: "manual" });
    const { pathname, search } = new URL(answer.headers.get("location"));
    return pathname + search;
  }

  return {
    cookies,
    call,
    api,
    visitProvider,
    session: async () => (await api("/session")).body,
    signInWith: (token, headers) => api("/session", { token }, headers),
    signInAs: async (button, returnTo) => call("GET", await visitProvider(button, returnTo)),
    signOut: () => call("DELETE", "/api/v1/session", undefined, FROM_CONSOLE),
  };
}
