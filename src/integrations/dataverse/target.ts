// The `dataverse` target, which writes one row for each job.

import { authOf } from "../../clients/entra/settings.ts";
import type { HttpRequest } from "../../clients/http/client.ts";
import { jsonOf } from "../../clients/http/result.ts";
import { bodyOf, errorCodeOf, MAX_PAGE_BYTES } from "../../clients/rest/replies.ts";
import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import { isJsonObject, type JsonObject, writeJson } from "../../core/json.ts";
import { type Probe, probeResultOf, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import { RateLimiters } from "../../core/rate-limiter.ts";
import type { Delivery, PingReply, Target, TargetContext, TargetType } from "../../core/target.ts";
import { DATAVERSE_ERROR_CODES } from "../../wdl/rows/dataverse.ts";
import { describeBuildError } from "../http/call.ts";
import { callReplyOf, classifyFailure, classifyReply, outcomeOfReply } from "../http/classify.ts";
import { ping } from "../http/probe.ts";
import { NO_SECRETS } from "../http/secrets.ts";
import { HttpSender, type SenderFailure, type SenderReply } from "../http/sender.ts";
import { isIdempotent } from "../shared/idempotent.ts";
import {
  type AlternateKey,
  API_PATH,
  DATAVERSE,
  DATAVERSE_FIXES,
  DataverseClient,
  lookupPropertyName,
  ODATA_HEADERS,
  readTable,
  tablePath,
} from "./client.ts";
import { classifyConflict, differingColumns } from "./conflicts.ts";
import { type DataverseTargetSettings, type DataverseWrite, dataverseTargetSettings, writeOf } from "./row-write.ts";

const DEFAULT_REPLY_RULES = { statuses: {}, callback: false };

/** Sends one of an attempt's requests, within the time that the attempt has left. */
type SendRequest = (path: string, request?: Partial<HttpRequest>) => Promise<SenderReply | SenderFailure>;

export const dataverseTarget: TargetType<typeof dataverseTargetSettings> = {
  settings: dataverseTargetSettings,
  create: (settings, context) => new DataverseTarget(settings, context),
};

class DataverseTarget implements Target {
  readonly idempotent: boolean;
  readonly probe: Probe;
  readonly #settings: DataverseTargetSettings;
  readonly #clock: Clock;
  readonly #sender: HttpSender;
  /** The table's name in URLs, as in `accounts`. The first delivery asks Dataverse for it. */
  #entitySetName: string | undefined;

  constructor(settings: DataverseTargetSettings, { clock }: TargetContext) {
    // By default only a create is idempotent, or an update that the `version` setting makes conditional on the row's
    // version. Repeating any other write would run the table's plug-ins and flows again, and could undo a change that
    // someone has made since.
    this.idempotent = isIdempotent(settings);
    this.probe = (signal) => probeTable(settings, clock, signal);
    this.#settings = settings;
    this.#clock = clock;
    this.#sender = new HttpSender(authOf(settings), clock);
  }

  async deliver({ trigger, timeoutMs }: Delivery): Promise<Outcome> {
    let write: DataverseWrite;
    try {
      write = writeOf(this.#settings, trigger, this.#clock);
    } catch (error) {
      return { kind: "invalid", detail: describeBuildError(error) };
    }
    const send = this.#sendWithin(timeoutMs);
    const entitySetName = this.#entitySetName ?? (await this.#findEntitySetName(send));
    return typeof entitySetName === "string" ? this.#write(entitySetName + write.address, write, send) : entitySetName;
  }

  ping(timeoutMs: number): Promise<PingReply> {
    return ping(this.#sender, { origin: this.#settings.url, path: API_PATH }, timeoutMs);
  }

  close(): Promise<void> {
    return this.#sender.close();
  }

  /** Asks Dataverse for the table's name in URLs. If that fails, gives the attempt's outcome instead. */
  async #findEntitySetName(send: SendRequest): Promise<string | Outcome> {
    const { table } = this.#settings;
    const result = await send(tablePath(table));
    if (result.kind !== "reply" || result.status !== 200) {
      return this.#outcomeOfFailedRead("The table could not be found.", result);
    }
    try {
      this.#entitySetName = readTable(table, bodyOf(DATAVERSE, result)).entitySetName;
      return this.#entitySetName;
    } catch (error) {
      return { kind: "transient", detail: describeBuildError(error) };
    }
  }

  async #write(path: string, { row, conditions }: DataverseWrite, send: SendRequest): Promise<Outcome> {
    const headers = { ...conditions, "content-type": "application/json" };
    const result = await send(path, { method: "PATCH", headers, body: Buffer.from(writeJson(row)) });
    const isConflict = result.kind === "reply" && result.status === 412;
    return isConflict ? this.#outcomeOfConflict(result, path, row, send) : this.#outcomeOf(result);
  }

  /** Reads the stored row, to tell a write that was done already from one that conflicts with another. */
  async #outcomeOfConflict(
    conflict: SenderReply,
    rowPath: string,
    written: JsonObject,
    send: SendRequest,
  ): Promise<Outcome> {
    let failedRead: SenderReply | SenderFailure | undefined;
    async function read(path: string): Promise<JsonObject | undefined> {
      const reply = await send(path, { maxReplyBytes: MAX_PAGE_BYTES });
      const body = reply.kind === "reply" && reply.status === 200 ? jsonOf(reply) : undefined;
      if (isJsonObject(body)) return body;
      if (reply.kind !== "reply" || reply.status !== 404) failedRead ??= reply;
      return undefined;
    }

    const { mode, table, key = {} } = this.#settings;
    const stored = await read(rowPath);
    const comparison = { table, keyColumns: Object.keys(key), read };
    const differing = stored && (await differingColumns(written, stored, comparison));
    if (failedRead) {
      const summary = "Dataverse answered 412, and the row could not be read to learn why.";
      return this.#outcomeOfFailedRead(summary, failedRead);
    }
    return outcomeOfReply(classifyConflict(mode, errorCodeOf(conflict), differing), conflict, this.#clock.now());
  }

  #outcomeOf(result: SenderReply | SenderFailure): Outcome {
    if (result.kind !== "reply") return classifyFailure(result);
    const verdict = classifyReply(callReplyOf(result, API_PATH), DEFAULT_REPLY_RULES);
    return outcomeOfReply({ ...verdict, detail: verdict.detail + adviceFor(result) }, result, this.#clock.now());
  }

  /** A read has no effect, so its failure is never in doubt: it is permanent, or else worth a retry. */
  #outcomeOfFailedRead(summary: string, result: SenderReply | SenderFailure): Outcome {
    const outcome = this.#outcomeOf(result);
    const why = result.kind === "reply" ? outcome.detail : `The read failed, because ${result.cause}.`;
    return { ...outcome, kind: outcome.kind === "permanent" ? "permanent" : "transient", detail: `${summary} ${why}` };
  }

  #sendWithin(timeoutMs: number): SendRequest {
    const origin = this.#settings.url;
    const endsAt = this.#clock.elapsed() + timeoutMs;
    return (path, given) => {
      const headers = { ...ODATA_HEADERS, "user-agent": "onceflow", ...given?.headers };
      const request = { origin, path: API_PATH + path, method: "GET", body: null, ...given, headers };
      const leftMs = Math.max(1, Math.ceil(endsAt - this.#clock.elapsed()));
      return this.#sender.send({ request, secrets: NO_SECRETS, takesToken: true }, leftMs);
    };
  }
}

function adviceFor(reply: SenderReply): string {
  const { status } = reply;
  if (errorCodeOf(reply) === DATAVERSE_ERROR_CODES.noSuchRow)
    return " The row, or one that it refers to, does not exist.";
  return status === 401 || status === 403 ? ` ${DATAVERSE_FIXES[status]}` : "";
}

async function probeTable(settings: DataverseTargetSettings, clock: Clock, signal: AbortSignal) {
  const client = new DataverseClient(settings, { rateLimiters: new RateLimiters(clock), clock, signal });
  const result = await probeResultOf(async () => {
    const table = await client.table(settings.table);
    await client.checkReadable(table, [table.idColumn]);
    if (settings.key) checkKey(Object.keys(settings.key), await client.keys(table));
    return `The app can read the table ${table.name}${settings.key ? ", and the key is active" : ""}.`;
  });
  return result.status === "ok" ? [result, untried("Whether the app may create and write rows.")] : [result];
}

/** Throws a problem unless one of the table's active keys has exactly the named columns. */
function checkKey(names: string[], keys: AlternateKey[]): void {
  const isNamed = (column: string) => names.includes(column) || names.includes(lookupPropertyName(column));
  const key = keys.find(({ columns }) => columns.length === names.length && columns.every(isNamed));
  if (key?.isActive) return;
  throw new Problem({
    code: "key-unusable",
    problem: `The table has no ${key ? "active " : ""}alternate key on ${names.join(", ")}.`,
    mend: "In Power Apps, add it under the table's Keys if it is not there, and wait until its status is Active.",
  });
}
