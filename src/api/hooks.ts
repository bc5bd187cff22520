// Events come at many times the rate of anything else, and need no routing, parsing or validation from a framework:
// a signature covers the bytes as they are. So `/hooks/<source>` is served by Node's HTTP server directly.
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { parse as parseQuery } from "node:querystring";
import { Budget } from "../core/budget.ts";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import { Problem } from "../core/problem.ts";
import type { Hook, HookReply } from "../core/source.ts";
import { TimeSlice } from "../core/time-slice.ts";
import type { TrustedProxies } from "./access/proxies.ts";
import type { InForce } from "./app.ts";
import { readBody } from "./body.ts";
import { internalError, problemReply } from "./problems.ts";

export const HOOKS_PATH = "/hooks/";

/** What the bodies of one source's requests may weigh together, besides one of the largest size. */
const MAX_PENDING_BODY_BYTES = 32 * 2 ** 20;
/** Requests with a larger body take turns at being read, so that those which end together are not one long step. */
const LARGE_BODY_BYTES = 64 * 2 ** 10;

export interface HookHandlerOptions {
  inForce: InForce;
  /** Resolves once no reload is under way. */
  reloaded(): Promise<unknown>;
  clock: Clock;
  log: Log;
  proxies: TrustedProxies;
  /** Throws the problem, if there is one, for which this connection may carry no event. */
  admit(socket: Socket): void;
  /** While it is, each answer closes its connection. */
  isStopping(): boolean;
}

interface ResolvedHook {
  source: string;
  hook: Hook;
  budget: Budget;
}

export class HookHandler {
  readonly #options: HookHandlerOptions;
  readonly #budgets = new WeakMap<Hook, Budget>();
  readonly #slice: TimeSlice;

  constructor(options: HookHandlerOptions) {
    this.#options = options;
    this.#slice = new TimeSlice(options.clock);
  }

  /** Never rejects. */
  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { log, inForce, proxies, admit } = this.#options;
    const { url = "" } = request;
    const queryAt = url.indexOf("?");
    const path = url.slice(HOOKS_PATH.length, queryAt < 0 ? undefined : queryAt);
    const name = path.endsWith("/") ? path.slice(0, -1) : path;
    const resolved = this.#find(name);
    const sender = () => `${proxies.addressOf(request)} ${request.headers["user-agent"]}`;
    try {
      admit(request.socket);
      if (!resolved) throw unknownSource();
      const reply = await this.#handle(
        resolved,
        request,
        queryAt < 0 ? {} : joinRepeated(parseQuery(url.slice(queryAt + 1))),
      );
      // A handshake by another method needs no credential, so it shows nothing about the sender's events.
      if (request.method === "POST") inForce().refusals.passed(resolved.source, sender);
      this.#send(response, typeof reply === "function" ? await reply(disconnectSignalOf(response)) : reply);
    } catch (error) {
      const source = resolved?.source;
      const { details } = error instanceof Problem ? error : internalError(error, { source }, log);
      log.warn({ source, code: details.code, detail: details.problem }, "request refused");
      if (source) inForce().refusals.refused(source, details, sender);
      else if (request.method === "POST") inForce().refusals.misaddressed(name, sender);
      this.#send(response, problemReply(details));
    }
  }

  async #handle({ source, hook, budget }: ResolvedHook, request: IncomingMessage, queries: Record<string, string>) {
    const { clock, proxies, reloaded } = this.#options;
    const { method = "" } = request;
    const body = await readBody(request, { maxBytes: hook.maxBodyBytes, clock, budget });
    const hookRequest = {
      method,
      headers: joinRepeated(request.headers),
      queries,
      body,
      address: proxies.addressOf(request),
    };
    try {
      while (body.length > LARGE_BODY_BYTES && this.#slice.isOverInThisTurn) await this.#slice.next();
      return await hook.handle(hookRequest);
    } catch (error) {
      if (!(error instanceof Problem && error.code === "name-closed")) throw error;
      // A renaming is under way. Some senders never repeat a request, so this one waits for the new names.
      await reloaded();
      const successor = this.#find(source)?.hook;
      if (!successor || successor === hook) throw error;
      return await successor.handle(hookRequest);
    } finally {
      budget.giveBack(body.length);
    }
  }

  #find(name: string): ResolvedHook | undefined {
    const { sources, renamedSources } = this.#options.inForce();
    const source = renamedSources.get(name) ?? name;
    const hook = sources.get(source)?.hook;
    if (!hook) return undefined;
    let budget = this.#budgets.get(hook);
    if (!budget) {
      budget = new Budget(MAX_PENDING_BODY_BYTES + hook.maxBodyBytes);
      this.#budgets.set(hook, budget);
    }
    return { source, hook, budget };
  }

  #send(response: ServerResponse, { status, headers, body = "" }: HookReply): void {
    const isText = typeof body === "string";
    const text = isText || body instanceof Uint8Array ? body : JSON.stringify(body);
    if (this.#options.isStopping()) response.setHeader("connection", "close");
    const defaults = {
      "content-type": isText ? "text/plain; charset=utf-8" : "application/json; charset=utf-8",
      "content-length": String(Buffer.byteLength(text)),
    };
    response.writeHead(status, Object.assign(defaults, headers));
    response.end(text);
  }
}

function disconnectSignalOf(response: ServerResponse): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once("close", () => controller.abort());
  return controller.signal;
}

function unknownSource(): Problem {
  return new Problem({
    code: "unknown-source",
    status: 404,
    headers: { connection: "close" },
    problem: "No webhook source has this name.",
    mend: "Post to /hooks/ and the name of a source, exactly as the configuration spells it.",
  });
}

function joinRepeated(values: IncomingHttpHeaders): Record<string, string> {
  for (const name in values) {
    const value = values[name];
    if (Array.isArray(value)) values[name] = value.join(", ");
  }
  return values as Record<string, string>;
}
