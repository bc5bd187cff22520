import type { HttpReply } from "../../../clients/http/exchange.ts";
import { RestClient } from "../../../clients/rest/client.ts";
import { type ODataPage, readODataPage } from "../../../clients/rest/odata.ts";
import { bodyOf, errorCodeOf, unreadable } from "../../../clients/rest/replies.ts";
import type { Allowances } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import { asName, isJsonObject, type JsonObject, member } from "../../../core/json.ts";
import { ERROR_CODES } from "../../../wdl/connectors/dataverse-errors.ts";
import {
  API_PATH,
  DATAVERSE,
  definitionPath,
  FIXES,
  ODATA_HEADERS,
  readTable,
  type Table,
  tablePath,
} from "./protocol.ts";
import { authOf, type Environment } from "./settings.ts";

const PAGE_ROWS = 500;
const READ_FIXES = { ...FIXES, 400: "Check the names under columns. A lookup is written as _name_value." };

export interface DataverseOptions {
  allowances: Allowances;
  clock: Clock;
  /** Closes the client. */
  signal: AbortSignal;
  timeoutMs?: number | undefined;
}

export interface AlternateKey {
  columns: string[];
  /** Its index takes a while to build, and it is of no use until then. */
  isActive: boolean;
}

/** Reads one environment through its Web API. Every failure is a problem. */
export class DataverseClient {
  readonly #root: string;
  readonly #rest: RestClient;
  readonly #tables = new Map<string, Table>();

  constructor(environment: Environment, { allowances, clock, signal, timeoutMs }: DataverseOptions) {
    const { url: origin } = environment;
    this.#root = origin + API_PATH;
    this.#rest = new RestClient({
      service: DATAVERSE,
      origin,
      clock,
      signal,
      timeoutMs,
      auth: authOf(environment),
      headers: ODATA_HEADERS,
      allowance: allowances.of(origin),
    });
  }

  /** Asks again for as long as the table's changes are not tracked: that can be switched on, and never off. */
  async table(name: string, signal?: AbortSignal): Promise<Table> {
    const known = this.#tables.get(name);
    if (known?.tracksChanges) return known;
    const table = readTable(name, objectOf(await this.#get(tablePath(name), signal)));
    this.#tables.set(name, table);
    return table;
  }

  async keys(table: Table): Promise<AlternateKey[]> {
    const reply = await this.#get(`${definitionPath(table.name)}/Keys?$select=KeyAttributes,EntityKeyIndexStatus`);
    return readODataPage(DATAVERSE, objectOf(reply)).rows.map((key) => ({
      columns: [member(key, "KeyAttributes") ?? []].flat().flatMap((column) => asName(column) ?? []),
      isActive: member(key, "EntityKeyIndexStatus") === "Active",
    }));
  }

  /** Undefined if there is no such row. Without `columns`, it has them all. */
  async row(table: Table, id: string, columns?: string[], signal?: AbortSignal): Promise<JsonObject | undefined> {
    const reply = await this.#get(`${table.setName}(${id})${selecting(columns)}`, signal);
    return errorCodeOf(reply) === ERROR_CODES.noSuchRow ? undefined : objectOf(reply);
  }

  /** Rejects unless the app may read these columns. */
  async tryReading(table: Table, columns: string[]): Promise<void> {
    readODataPage(DATAVERSE, objectOf(await this.#get(`${table.setName}${selecting(columns)}&$top=1`)));
  }

  /** The link whose changes are all of the rows. */
  listingLink(table: Table, columns?: string[]): string {
    return this.#root + table.setName + selecting(columns);
  }

  async changes(link: string): Promise<ODataPage | "expired"> {
    const headers = { prefer: `odata.track-changes,odata.maxpagesize=${PAGE_ROWS}` };
    const reply = await this.#rest.send({ url: link, headers });
    if (reply.status === 410 || errorCodeOf(reply) === ERROR_CODES.expiredToken) return "expired";
    return readODataPage(DATAVERSE, objectOf(reply));
  }

  #get(path: string, signal?: AbortSignal): Promise<HttpReply> {
    return this.#rest.send({ url: this.#root + path, signal });
  }
}

function selecting(columns: string[] | undefined): string {
  return columns ? `?$select=${columns.join(",")}` : "";
}

function objectOf(reply: HttpReply): JsonObject {
  const body = bodyOf(DATAVERSE, reply, READ_FIXES);
  if (isJsonObject(body)) return body;
  throw unreadable(DATAVERSE, "it is not a JSON object", "Check url.");
}
