import type { HttpRequest } from "../../../clients/http/client.ts";
import { jsonOf } from "../../../clients/http/exchange.ts";
import { MAX_PAGE_BYTES } from "../../../clients/rest/client.ts";
import { bodyOf, errorCodeOf } from "../../../clients/rest/replies.ts";
import type { Clock } from "../../../core/clock.ts";
import type { Outcome } from "../../../core/job.ts";
import { isJsonObject, type JsonObject, writeJson } from "../../../core/json.ts";
import type { Probe } from "../../../core/probe.ts";
import type { Delivery, Pong, Target, TargetContext } from "../../../core/target.ts";
import { ERROR_CODES } from "../../../wdl/connectors/dataverse-errors.ts";
import { explain } from "../../http/call.ts";
import { classifyFailure, classifyReply } from "../../http/classify.ts";
import { ping } from "../../http/ping.ts";
import { endOf, outcomeOf } from "../../http/reply.ts";
import { NO_SECRETS } from "../../http/secrets.ts";
import { type Failure, type Reply, Sender } from "../../http/sender.ts";
import { isIdempotent } from "../../shared/idempotent.ts";
import { API_PATH, DATAVERSE, FIXES, ODATA_HEADERS, readTable, tablePath } from "../client/protocol.ts";
import { authOf } from "../client/settings.ts";
import { classifyRefusal } from "./conflicts.ts";
import { differences } from "./differences.ts";
import { probeOf } from "./probe.ts";
import type { DataverseTargetSettings } from "./settings.ts";
import { type Write, writeOf } from "./write.ts";

const USUAL_RULES = { statuses: {}, callback: false };

/** Sends one of an attempt's requests, in the time that the attempt has left. */
type Send = (path: string, request?: Partial<HttpRequest>) => Promise<Reply | Failure>;

export class DataverseTarget implements Target {
  readonly idempotent: boolean;
  readonly probe: Probe;
  readonly #settings: DataverseTargetSettings;
  readonly #clock: Clock;
  readonly #sender: Sender;
  #setName: string | undefined;

  constructor(settings: DataverseTargetSettings, { clock }: TargetContext) {
    // Without a condition, a repeat would run the table's plug-ins and flows again, and could undo another's change.
    this.idempotent = isIdempotent(settings);
    this.probe = probeOf(settings, clock);
    this.#settings = settings;
    this.#clock = clock;
    this.#sender = new Sender(authOf(settings), clock);
  }

  async deliver({ trigger, timeoutMs }: Delivery): Promise<Outcome> {
    let write: Write;
    try {
      write = writeOf(this.#settings, trigger, this.#clock);
    } catch (error) {
      return { kind: "invalid", detail: explain(error) };
    }

    const send = this.#sending(timeoutMs);
    const setName = this.#setName ?? (await this.#findTable(send));
    return typeof setName === "string" ? this.#write(setName + write.address, write, send) : setName;
  }

  ping(timeoutMs: number): Promise<Pong> {
    return ping(this.#sender, { origin: this.#settings.url, path: API_PATH }, timeoutMs);
  }

  close(): Promise<void> {
    return this.#sender.close();
  }

  async #findTable(send: Send): Promise<string | Outcome> {
    const { table } = this.#settings;
    const result = await send(tablePath(table));
    if (result.kind !== "reply" || result.status !== 200) return this.#unread("The table could not be found.", result);
    try {
      this.#setName = readTable(table, bodyOf(DATAVERSE, result)).setName;
      return this.#setName;
    } catch (error) {
      return { kind: "transient", detail: explain(error) };
    }
  }

  async #write(path: string, { row, conditions }: Write, send: Send): Promise<Outcome> {
    const headers = { ...conditions, "content-type": "application/json" };
    const result = await send(path, { method: "PATCH", headers, body: Buffer.from(writeJson(row)) });
    if (result.kind !== "reply" || result.status !== 412) return this.#outcomeOf(result);

    let failedRead: Reply | Failure | undefined;
    async function read(at: string): Promise<JsonObject | undefined> {
      const reply = await send(at, { maxReplyBytes: MAX_PAGE_BYTES });
      const body = reply.kind === "reply" && reply.status === 200 ? jsonOf(reply) : undefined;
      if (isJsonObject(body)) return body;
      if (reply.kind !== "reply" || reply.status !== 404) failedRead ??= reply;
      return undefined;
    }
    const { mode, table, key = {} } = this.#settings;
    const found = await read(path);
    const differing = found && (await differences(row, found, { table, keyColumns: Object.keys(key), read }));
    if (failedRead)
      return this.#unread("Dataverse answered 412, and the row could not be read to learn why.", failedRead);
    const verdict = classifyRefusal({ mode, code: errorCodeOf(result), differing });
    return outcomeOf(verdict, result, this.#clock.now());
  }

  #outcomeOf(result: Reply | Failure): Outcome {
    if (result.kind !== "reply") return classifyFailure(result);
    const verdict = classifyReply(endOf(result, API_PATH), USUAL_RULES);
    return outcomeOf({ ...verdict, detail: verdict.detail + adviceOn(result) }, result, this.#clock.now());
  }

  /** A read has no effect, so one that failed leaves nothing in doubt. */
  #unread(lead: string, result: Reply | Failure): Outcome {
    const outcome = this.#outcomeOf(result);
    const why = result.kind === "reply" ? outcome.detail : `The read failed, because ${result.cause}.`;
    return { ...outcome, kind: outcome.kind === "permanent" ? "permanent" : "transient", detail: `${lead} ${why}` };
  }

  #sending(timeoutMs: number): Send {
    const endsAt = this.#clock.elapsed() + timeoutMs;
    return (path, given) => {
      const headers = { ...ODATA_HEADERS, "user-agent": "onceflow", ...given?.headers };
      const request = {
        origin: this.#settings.url,
        path: API_PATH + path,
        method: "GET",
        body: null,
        ...given,
        headers,
      };
      const leftMs = Math.max(1, Math.ceil(endsAt - this.#clock.elapsed()));
      return this.#sender.send({ request, secrets: NO_SECRETS, takesToken: true }, leftMs);
    };
  }
}

function adviceOn(reply: Reply): string {
  const { status } = reply;
  if (errorCodeOf(reply) === ERROR_CODES.noSuchRow) return " The row, or one that it refers to, does not exist.";
  return status === 401 || status === 403 ? ` ${FIXES[status]}` : "";
}
