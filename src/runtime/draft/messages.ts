import { isSettled } from "../../wdl/definitions/settled.ts";
import { type Draft, type Subject, Variable } from "./model.ts";
import { ENTRA, isFrom, known, literal, parameter } from "./values.ts";

/** The trigger's filters that have no condition here, by the designer's names. */
const RECIPIENT_FILTERS = { to: "To", cc: "CC", toOrCc: "To or CC" };
const ENTITY = /^[a-z\d](?:[\w.-]{0,48}\w)?$/i;

export function mailbox(subject: Subject): Draft | undefined {
  if (!isFrom(subject, /^office365$/, /OnNewEmail/i)) return undefined;
  const owner = new Variable("MAILBOX", "the mailbox's address");
  const folder = new Variable("FOLDER", "the mail folder's path, such as Inbox/Invoices");
  const filters = mailFilters(subject);
  const left = Object.entries(RECIPIENT_FILTERS).filter(([key]) => parameter(subject, key) !== "");
  return {
    source: {
      type: "mailbox",
      user: known(parameter(subject, "mailboxAddress"), /^[\w.+-]+@[\w.-]+$/, owner),
      folder: known(parameter(subject, "folderPath") || "Inbox", /^(?!Id::|[\w=+/-]{60})[^\s/]/, folder),
      auth: ENTRA,
    },
    when: filters.filter(isSettled),
    gates: { key: "@coalesce(triggerBody()?['internetMessageId'], triggerBody()?['id'])" },
    hasSameBody: true,
    notes: [
      "Attachments are listed without their content. Read them with Get Attachment.",
      !filters.every(isSettled) && "A filter that the export does not settle is not carried over. Add it to when.",
      ...left.map(([, label]) => `The filter ${label} is not carried over. Add it to the route's when.`),
    ],
  };
}

function mailFilters(subject: Subject): string[] {
  const text = (key: string): string => parameter(subject, key).toLowerCase();
  const field = (name: string): string => `toLower(coalesce(triggerBody()?['${name}'], ''))`;
  const senders = text("from").match(/[^\s;]+/g);
  return [
    text("subjectFilter") && `@contains(${field("subject")}, ${literal(text("subjectFilter"))})`,
    senders && `@contains(createArray(${senders.map(literal).join(", ")}), ${field("from")})`,
    /^(?:low|normal|high)$/.test(text("importance")) && `@equals(${field("importance")}, '${text("importance")}')`,
    [text("fetchOnlyWithAttachment"), text("hasAttachments")].includes("true") && "@triggerBody()?['hasAttachments']",
  ].flatMap((condition) => condition || []);
}

export function serviceBus(subject: Subject): Draft | undefined {
  if (!isFrom(subject, /^(?:builtin:)?servicebus$/)) return undefined;
  const entity = (kind: string): string | Variable =>
    known(parameter(subject, `${kind}Name`), ENTITY, new Variable(kind.toUpperCase(), `the ${kind}'s name`));
  const isTopic = isFrom(subject, /./, /topic|subscription/i);
  const hasSessions = isFrom(subject, /./, /session/i) || parameter(subject, "isSessionsEnabled") === "true";
  return {
    source: {
      type: "service-bus",
      namespace: { connectionString: new Variable("SERVICE_BUS", "a connection string with the right to listen") },
      ...(isTopic ? { topic: entity("topic"), subscription: entity("subscription") } : { queue: entity("queue") }),
      sessions: hasSessions || undefined,
    },
    gates: { ordered: hasSessions || undefined },
    hasSameBody: false,
    notes: ["Delete the actions that complete, abandon or renew a message. Onceflow completes it once it is stored."],
  };
}
