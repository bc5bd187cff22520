import { RestClient } from "../../clients/rest/client.ts";
import { GUID } from "../../core/guid.ts";
import type { Json } from "../../core/json.ts";
import { isSuccess, type Reply } from "../../wdl/interpreter/index.ts";
import { encode, type Parameters } from "../flow/live/parameters.ts";
import { reply } from "../flow/live/sent.ts";
import { connector } from "../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../shared/live/errand.ts";
import { readPages } from "../shared/live/pages.ts";
import { API_PATH, DATAVERSE, ODATA_HEADERS } from "./client/protocol.ts";
import { authOf } from "./client/settings.ts";

const ANNOTATED = 'odata.include-annotations="*"';
const NAME = /^[a-z_][\w.]*$/i;
const KEY_PART = String.raw`\w+=(?:'(?:[^']|'')*'|[\w.:+-]+)`;
const ROW_ID = new RegExp(String.raw`^(?:${GUID.source}|${KEY_PART}(?:,\s*${KEY_PART})*)$`, "i");
const LIST_OPTIONS = ["$select", "$filter", "$orderby", "$expand", "$top", "$skiptoken", "fetchXml"];

interface Environment {
  rest: RestClient;
  root: string;
}

export const dataverse = connector({
  type: "dataverse",
  link(settings, { clock, signal, allowances }): Environment {
    const { url: origin } = settings;
    const rest = new RestClient({
      service: DATAVERSE,
      origin,
      clock,
      signal,
      timeoutMs: CALL_TIMEOUT_MS,
      auth: authOf(settings),
      allowance: allowances.of(origin),
      headers: { ...ODATA_HEADERS, prefer: ANNOTATED },
    });
    return { rest, root: origin + API_PATH };
  },
  operations: {
    async ListRecords({ rest, root }, errand) {
      const url = root + tableOf(errand.parameters) + errand.parameters.query(LIST_OPTIONS);
      return reply(200, await readPages(rest, errand, { url }));
    },
    GetItem({ rest, root }, errand) {
      const { parameters } = errand;
      return errand.send(rest, { url: root + rowOf(parameters) + parameters.query(["$select", "$expand"]) });
    },
    CreateRecord: (link, errand) => write(link, errand, "POST", tableOf(errand.parameters)),
    UpdateRecord: (link, errand) => write(link, errand, "PATCH", rowOf(errand.parameters)),
    UpdateOnlyRecord: (link, errand) => write(link, errand, "PATCH", rowOf(errand.parameters), { "if-match": "*" }),
    DeleteRecord: ({ rest, root }, errand) =>
      errand.send(rest, { method: "DELETE", url: root + rowOf(errand.parameters) }),
    PerformUnboundAction: (link, errand) => post(link, errand, nameOf(errand.parameters, "actionName")),
    PerformBoundAction(link, errand) {
      const action = nameOf(errand.parameters, "actionName").replace(/^(?=\w+$)/, "Microsoft.Dynamics.CRM.");
      return post(link, errand, `${rowOf(errand.parameters)}/${action}`);
    },
    AssociateEntities(link, errand) {
      const { parameters } = errand;
      const related = { "@odata.id": parameters.optional("item/@@odata.id") ?? parameters.text("item/@odata.id") };
      return post(
        link,
        errand,
        `${rowOf(parameters)}/${nameOf(parameters, "associationEntityRelationship")}/$ref`,
        related,
      );
    },
  },
});

/** The row comes back with the reply, so that no second request can fail after the write. */
async function write({ rest, root }: Environment, errand: Errand, method: string, path: string, conditions = {}) {
  const headers = { ...conditions, prefer: `return=representation,${ANNOTATED}` };
  const answer = await errand.send(rest, { method, url: root + path, headers, body: errand.parameters.object("item") });
  // The connector does not tell an upsert that made its row from one that found it.
  return method === "PATCH" && isSuccess(answer) ? { ...answer, statusCode: 200 } : answer;
}

function post({ rest, root }: Environment, errand: Errand, path: string, body?: Json): Promise<Reply> {
  return errand.send(rest, { method: "POST", url: root + path, body: body ?? errand.parameters.object("item") });
}

function nameOf(parameters: Parameters, name: string): string {
  return parameters.matching(name, NAME, "a name in Dataverse");
}

function tableOf(parameters: Parameters): string {
  return nameOf(parameters, "entityName");
}

function rowOf(parameters: Parameters): string {
  const id = parameters.matching("recordId", ROW_ID, "a row's id, or an alternate key such as code='A1'");
  return `${tableOf(parameters)}(${id.replace(/[^=,]+/g, encode)})`;
}
