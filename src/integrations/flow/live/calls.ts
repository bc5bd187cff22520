import { setMaxListeners } from "node:events";
import { HttpClient } from "../../../clients/http/client.ts";
import { Allowances } from "../../../core/allowance.ts";
import { classifyCall, errorCodeIn, RUN_ID_HEADER } from "../../../core/call-end.ts";
import type { Clock } from "../../../core/clock.ts";
import { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import { textAt } from "../../../wdl/definitions/values.ts";
import type { Call, Reply } from "../../../wdl/interpreter/index.ts";
import type { ConnectionContext, Connector } from "../../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, Errand, givenUp } from "../../shared/live/errand.ts";
import { HttpActions } from "./http/action.ts";
import { EarlyReply, refusal, type Sent } from "./sent.ts";
import type { LiveSettings } from "./settings.ts";
import { callSupplied, loadSupplied, type Supplied } from "./supplied.ts";
import { meansOf } from "./support.ts";

/** Makes a flow's calls to real systems. It repeats no write: that is for the flow's retry policy and the caller. */
export class LiveCalls {
  readonly #settings: LiveSettings;
  readonly #folder: string;
  readonly #context: ConnectionContext;
  readonly #http: HttpActions;
  readonly #closing = new AbortController();
  readonly #closers: (() => Promise<void>)[] = [];
  readonly #connections = new Map<string, ReturnType<Connector["connect"]>>();
  readonly #supplied = new Map<string, Promise<Supplied>>();

  /** `folder` is where the paths of supplied operations start. */
  constructor(settings: LiveSettings, { clock, folder }: { clock: Clock; folder: string }) {
    const { signal } = this.#closing;
    const http = new HttpClient(clock);
    const onClose = (close: () => Promise<void>) => void this.#closers.push(close);
    setMaxListeners(0, signal);
    this.#settings = settings;
    this.#folder = folder;
    this.#context = { clock, http, signal, onClose, allowances: new Allowances(clock) };
    this.#http = new HttpActions(settings, http, clock);
  }

  /** Rejects with a problem if a supplied operation cannot be loaded. It makes no request. */
  async open(): Promise<void> {
    for (const name of Object.keys(this.#settings.operations)) await this.#load(name);
  }

  /** Ends soon after `signal` is aborted, and still tells whether the call went out. Rejects only for a bug. */
  async send(call: Call, { signal, idempotencyKey }: { signal: AbortSignal; idempotencyKey: string }): Promise<Sent> {
    const wanted = new AbortController();
    const giveUp = () => wanted.abort(givenUp("its run ended or was stopped"));
    const cancelTimeout = this.#context.clock.after(CALL_TIMEOUT_MS, () => {
      wanted.abort(givenUp(`the timeout of ${writeDuration(CALL_TIMEOUT_MS)} ran out`));
    });
    const signals = [signal, this.#closing.signal];
    for (const one of signals) one.aborted ? giveUp() : one.addEventListener("abort", giveUp);
    const errand = new Errand(call, wanted.signal, idempotencyKey);
    try {
      return judgeReply(await this.#perform(errand));
    } catch (error) {
      return judgeFailure(wanted.signal.aborted ? wanted.signal.reason : error, errand);
    } finally {
      cancelTimeout();
      for (const one of signals) one.removeEventListener("abort", giveUp);
    }
  }

  /** Cuts short the calls under way. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#context.http.close(), ...this.#closers.map((close) => close())]);
  }

  async #perform(errand: Errand): Promise<Reply> {
    const { kind, flow, step } = errand.call;
    errand.signal.throwIfAborted();
    if (kind === "http") return this.#http.request(errand);
    if (kind === "poll") return this.#http.poll(errand);
    if (kind === "callback") throw refusal("Nothing listens for the action's callback.", "Mock the action.");

    const means = meansOf(flow, step, this.#settings);
    if ("why" in means) throw refusal("The action cannot run live.", means.why);
    if (means.kind === "supplied") return callSupplied(await this.#load(means.name), errand);
    const key = `${step.operation?.connector} ${means.name}`;
    const perform = this.#connections.get(key) ?? means.connector.connect(means.connection, this.#context);
    this.#connections.set(key, perform);
    return withoutPolling(await perform(means.id, errand));
  }

  #load(name: string): Promise<Supplied> {
    const loading = this.#supplied.get(name) ?? loadSupplied(name, this.#settings.operations[name] ?? "", this.#folder);
    this.#supplied.set(name, loading);
    return loading;
  }
}

/** A connector's 202 ends its action: the `Location` is the service's own, and a poll would go without credential. */
function withoutPolling(reply: Reply): Reply {
  if (reply.statusCode !== 202) return reply;
  const { location, ...headers } = reply.headers;
  return { ...reply, headers: { ...headers, ...(location && { "content-location": location }) } };
}

/** A gateway that gave up, or a server or flow that failed on its way, does not say how far the work got. */
function judgeReply(reply: Reply): Sent {
  const { statusCode, headers, body } = reply;
  const runId = textAt(headers, RUN_ID_HEADER);
  const { kind } = classifyCall({ kind: "reply", status: statusCode, errorCode: errorCodeIn(body), runId });
  if (kind !== "unknown") return { kind: "replied", reply };
  return { kind: "in-doubt", message: `The reply, a ${statusCode}, does not say whether the work was done.`, reply };
}

function judgeFailure(error: unknown, { mayHaveTakenEffect, hasTakenEffect }: Errand): Sent {
  if (error instanceof EarlyReply && !mayHaveTakenEffect) return { kind: "replied", reply: error.reply };
  if (!(error instanceof Problem || error instanceof EarlyReply)) throw error;
  const message = error.message.trim();
  const isFinal = hasTakenEffect || (error instanceof Problem && error.details.status === 400);
  const preface = hasTakenEffect ? "The work was done, but its result could not be read. " : "";
  return { kind: mayHaveTakenEffect ? "in-doubt" : "never-sent", message: preface + message, isFinal };
}
