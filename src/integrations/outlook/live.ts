// The connectors whose operations are calls to Microsoft Graph.

import { readUrl } from "../../clients/http/url.ts";
import { RestClient } from "../../clients/rest/client.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { isSuccess, type Reply } from "../../wdl/interpreter/index.ts";
import { messageOf, urlOf } from "../flow/live/http/request.ts";
import { encode } from "../flow/live/parameters.ts";
import { refusal, reply } from "../flow/live/sent.ts";
import type { ConnectionSettings } from "../flow/live/settings.ts";
import { GRAPH, tenantAllowance } from "../shared/graph/client.ts";
import { GRAPH_URL } from "../shared/graph/settings.ts";
import { type ConnectionContext, connector } from "../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../shared/live/errand.ts";
import { mailOf } from "./live-mail.ts";

/** Graph gives only a few of these unless it is asked, and the connector gives them all. */
const PROFILE = [
  "id",
  "accountEnabled",
  "businessPhones",
  "city",
  "companyName",
  "country",
  "department",
  "displayName",
  "givenName",
  "jobTitle",
  "mail",
  "mailNickname",
  "mobilePhone",
  "officeLocation",
  "postalCode",
  "preferredLanguage",
  "state",
  "streetAddress",
  "surname",
  "userPrincipalName",
  "userType",
];

interface Graph {
  rest: RestClient;
  origin: string;
  /** The path of the user whom the connection stands for. An app has no `/me`. */
  me: string;
}

export const outlook = connector({
  type: "graph",
  link,
  operations: {
    SendEmail: (graph, errand) => sendMail(graph, errand, errand.parameters.value("emailMessage/IsHtml") === true),
    SendEmailV2: (graph, errand) => sendMail(graph, errand, true),
    SharedMailboxSendEmailV2: (graph, errand) => sendMail(graph, errand, true),
    HttpRequest: passThrough,
  },
});

export const users = connector({
  type: "graph",
  link,
  operations: {
    MyProfile_V2: (graph, errand) => profile(graph, errand, graph.me),
    UserProfile_V2: (graph, errand) => profile(graph, errand, userIn(errand)),
    Manager_V2: (graph, errand) => profile(graph, errand, `${userIn(errand)}/manager`),
    DirectReports_V2: (graph, errand) => profile(graph, errand, `${userIn(errand)}/directReports`),
    HttpRequest: passThrough,
  },
});

export const groups = connector({
  type: "graph",
  link,
  operations: {
    async AddMemberToGroup({ rest, origin }, errand) {
      const url = `${origin}/v1.0/groups/${errand.parameters.segment("groupId")}/members/$ref`;
      const user = await errand.read(rest, { url: `${origin}/v1.0${userIn(errand, "userUpn")}?$select=id` });
      const body = { "@odata.id": `${origin}/v1.0/directoryObjects/${valueAt(user, "id")}` };
      return errand.send(rest, { method: "POST", url, body });
    },
    HttpRequest: passThrough,
    HttpRequestV2: passThrough,
  },
});

function link({ auth, graphUrl: origin, calls, user }: ConnectionSettings<"graph">, context: ConnectionContext): Graph {
  const { clock, signal, allowances } = context;
  const allowance = allowances.of(tenantAllowance(auth.tenant), calls);
  const rest = new RestClient({ service: GRAPH, origin, auth, allowance, clock, signal, timeoutMs: CALL_TIMEOUT_MS });
  return { rest, origin, me: `/users/${encode(user)}` };
}

/** Always from the connection's mailbox, so that Exchange decides in whose name a flow may write. */
async function sendMail({ rest, origin, me }: Graph, errand: Errand, isHtml: boolean): Promise<Reply> {
  const body = { message: mailOf(errand.parameters, isHtml) };
  const answer = await errand.send(rest, { method: "POST", url: `${origin}/v1.0${me}/sendMail`, body });
  return isSuccess(answer) ? reply(200) : answer;
}

function userIn({ parameters }: Errand, name = "id"): string {
  return `/users/${parameters.segment(name)}`;
}

function profile({ rest, origin }: Graph, errand: Errand, path: string): Promise<Reply> {
  const fields = errand.parameters.optional("$select") ?? PROFILE.join();
  return errand.send(rest, {
    url: `${origin}/v1.0${path}${errand.parameters.query(["$top"], `$select=${encode(fields)}`)}`,
  });
}

function passThrough({ rest, origin, me }: Graph, errand: Errand): Promise<Reply> {
  const { parameters } = errand;
  const uri = parameters.text("Uri").trim();
  const asked = readUrl(urlOf(/^https?:\/\//i.test(uri) ? uri : `${origin}/${uri.replace(/^\/+/, "")}`));
  if (asked.origin !== origin && asked.origin !== GRAPH_URL) {
    throw refusal("The action's Uri is not Microsoft Graph's, to which its connection is bound.", "Correct it.");
  }
  const [, version = "/v1.0", path = ""] = /^(\/(?:v1\.0|beta))?(.*)$/i.exec(asked.path) ?? [];
  const custom = [1, 2, 3, 4, 5].flatMap((number) => {
    const header = /^([^:]+):(.*)$/s.exec(parameters.optional(`CustomHeader${number}`) ?? "");
    return header ? [header.slice(1)] : [];
  });
  const headers = {
    "content-type": parameters.optional("ContentType") ?? "application/json",
    ...Object.fromEntries(custom),
  };
  const message = messageOf(parameters.optional("Method") ?? "GET", headers, parameters.value("Body"));
  return errand.send(rest, { url: origin + version + path.replace(/^\/me(?![^/?])/i, () => me), ...message });
}
