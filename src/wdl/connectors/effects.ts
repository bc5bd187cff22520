// What an action does outside its run, and so whether running the action twice is safe.
import { memoised } from "../../core/collections.ts";
import type { ConnectorOperation, Step } from "../definitions/model.ts";
import { onceflowField, onceflowOperationOf, requestOf } from "./requests.ts";

/**
 * - `none`: does nothing outside the run.
 * - `read`: reads, and changes nothing.
 * - `repeatable`: changes something, but a second run changes nothing more.
 * - `visible`: takes effect again at each run, as sending an e-mail does.
 * - `unknown`: the definition does not tell. Code that must be safe treats this as `visible`.
 */
type StepEffectKind = "none" | "read" | "repeatable" | "visible" | "unknown";

export interface StepEffect {
  kind: StepEffectKind;
  /** The effect as a phrase to put after the action's name, such as "sends an e-mail". */
  words: string;
}

const NONE: StepEffect = { kind: "none", words: "stays inside the run" };
const READS: StepEffect = { kind: "read", words: "reads data" };
const UNKNOWN: StepEffect = { kind: "unknown", words: "calls another system" };
const UPDATES = repeatable("updates something");
const DELETES = repeatable("deletes something");
const UPSERTS = repeatable("creates or updates a row");
const SETTLES = repeatable("settles a message");
const CREATES_ROW = visible("creates a row");

const ANY = /^/;
const MAIL = /^(?:office365|outlook|gmail|smtp|sendgrid|sendmail)$/;
const FILES = /sharepoint|onedrive|blob|azurefile|filesystem|ftp|dropbox|^box$|googledrive|amazons3/;
const QUEUES = /servicebus|queue|eventhub|eventgrid|rabbitmq|^mq$/;

/**
 * The effects of known operations. The first entry that matches both the connector and the operation applies. An
 * operation is matched by its id or, in Logic Apps, by its method and path.
 */
const CATALOGUE: [connector: RegExp, operation: RegExp, effect: StepEffect][] = [
  [ANY, /^GET /, READS],
  [/openai|formrecognizer|cognitive|conversionservice|azuremonitorlogs|^(?:as2|x12|edifact)$/, ANY, READS],
  [/^approvals$/, /^WaitFor|^\w+ \/approvals\//i, READS],
  [/^approvals$/, /^(?:Start|Create)|\/types\//i, visible("starts an approval")],
  [MAIL, /approvalmail|MailWithOptions/i, visible("asks for a decision by e-mail")],
  [MAIL, /^(?:SharedMailbox)?(?:Send|Reply|Forward)|^POST .*\/(?:Mail|SendEmail\w*)$/i, visible("sends an e-mail")],
  [MAIL, /CalendarPostItem|^POST .*\/calendars\/.*items$/i, visible("creates a calendar event")],
  [/^(?:teams|slack)$/, /^(?:Post|Reply|Subscribe\w+Continuation)[a-z]/i, visible("posts a message")],
  [/^(?:teams|slack)$/, /flowbot|\/poster\/|messages$|postMessage/i, visible("posts a message")],
  [/^cardsforpowerapps$/, /^CreateCardInstance$/i, READS],
  [/^office365users$/, /^DirectReports/i, READS],
  [/^(?:builtin:)?sap/, /^CreateSession$|^respondTo|^sendExceptionTo/i, repeatable("keeps up a session with SAP")],
  [QUEUES, /complete|abandon|dead-?letter|defer|renew|close|^delete/i, SETTLES],
  [QUEUES, /^(?:send|put|publish)|^POST .*\/(?:messages|events)(?:\/batch)?$/i, visible("sends a message")],
  [/^commondataservice/, /^aibuilderpredict/i, READS],
  [/^commondataservice/, /^(?:UpdateRecord|UpsertRecord)(?:WithOrganization)?$/i, UPSERTS],
  [/azuretables/, /^Insert(?:Merge|Replace)|^(?:PUT|PATCH) .*\/entities\(/i, UPSERTS],
  [/aisearch/, /indexDocument/i, repeatable("indexes documents")],
  [FILES, /^(?:Create(?:New)?Folder|(?:Create|Upload|Copy)(?:File|Blob|BlockBlob))/i, repeatable("writes a file")],
  [FILES, /^POST .*\/(?:files|copyFile)$/i, repeatable("writes a file")],
  [ANY, /^(?:PostItem|CreateRecord|CreateEntity|AddRow|InsertRow)|^POST .*\/(?:items|rows|entities)$/i, CREATES_ROW],
  [ANY, /upsert|CreateOrUpdate/i, UPSERTS],
  [ANY, /^Add-?\w*(?:Member|User|Owner)/, repeatable("adds a member")],
  [/^planner$/, /^CreateTask|^POST .*\/tasks$/i, visible("creates a task")],
  [/^(?:jira|github|zendesk|service-?now)$/, /^CreateIssue|^POST .*\/issues?$/i, visible("opens a ticket")],
];

const EFFECTS_OF_VERBS: [verbs: string, effect: StepEffect][] = [
  ["get list read find search query check export download peek receive convert parse analyze detect exists", READS],
  ["profile manager decode encode", READS],
  ["update patch put set edit modify replace merge move rename mark flag assign associate disassociate", UPDATES],
  ["enable disable grant revoke", UPDATES],
  ["delete remove", DELETES],
  ["send post publish notify reply forward invite tweet comment", visible("sends something")],
  ["create add insert append new submit start charge pay", visible("creates something")],
];

const BY_VERB = new Map(
  EFFECTS_OF_VERBS.flatMap(([verbs, effect]) => verbs.split(" ").map((verb) => [verb, effect] as const)),
);

const BY_METHOD = new Map([
  ...["GET", "HEAD", "OPTIONS"].map((method) => [method, READS] as const),
  ...["PUT", "PATCH", "MERGE"].map((method) => [method, UPDATES] as const),
  ["DELETE", DELETES],
]);

/** URLs at which a second POST changes nothing more. */
const REPEATABLE_POSTS =
  /\/\$ref$|\/(?:ensureuser|(?:break|reset)roleinheritance|(?:add|remove)roleassignment|recycle|dismiss)\b/i;

/** URLs that only read, and take a POST because the query needs a body. */
const READING_POSTS = [
  /\/oauth2?\b|\/tokens?(?:[/?]|$)|\/contextinfo\b/i,
  /[/.](?:query|search|postquery|advancedqueries|runHuntingQuery|RenderListData\w*)(?:[/?(]|$)|ResourceGraph\//i,
  /[/.](?:get|list|check|find)[a-z]*(?:\?|$)/i,
  /\/(?:completions|embeddings)\b/i,
];

/**
 * Among the step types that Onceflow does not know, those that run code or reach another system. The rest are assumed
 * only to transform data.
 */
const CALLS_OUT = /^(?:Function|InvokeFunction|ApiManagement|SendToBatch|Agent|(?:CSharp|PowerShell)\w*Code)$/i;

/**
 * Action names that suggest a read, such as "Get user". A name proves nothing, so a POST with such a name is `unknown`:
 * neither `read` nor `visible`.
 */
const NAMED_AS_READ = /^(?:HTTP[_-]*)?(?:[Gg]et|[Ll]ist|[Ff]ind|[Ss]earch|[Qq]uery)(?![a-z]|_or_|Or[A-Z])/;

/** The step's own effect, without those of nested actions or of a child flow that the step starts. */
export const effectOf = memoised((step: Step): StepEffect => {
  const onceflowOperation = onceflowOperationOf(step);
  if (onceflowOperation === "SendEvent" && !onceflowField(step, "eventId")) return visible("sends an event");
  if (onceflowOperation) return repeatable("calls Onceflow");
  const request = requestOf(step);
  if (request?.method === "POST") return effectOfPost(request.uri, step.name);
  if (request) return BY_METHOD.get(request.method) ?? UNKNOWN;
  if (step.operation) return effectOfOperation(step.operation);
  if (step.type === "Workflow") return { kind: "unknown", words: "runs a child flow" };
  if (step.type === "HttpWebhook") return visible("starts work in another system");
  return CALLS_OUT.test(step.writtenType) ? UNKNOWN : NONE;
});

/**
 * Whether the step completes or gives back a Service Bus message, or reports to Onceflow. Both are safe to repeat, and
 * are not the flow's real work.
 */
export function isBookkeeping(step: Step): boolean {
  const isToQueue = step.operation?.connector.includes("servicebus") || onceflowOperationOf(step) !== undefined;
  return isToQueue && effectOf(step).kind === "repeatable";
}

export function cataloguedEffect(connector: string, id: string): StepEffect | undefined {
  return CATALOGUE.find(([connectors, operations]) => connectors.test(connector) && operations.test(id))?.[2];
}

function effectOfPost(uri: string, name: string): StepEffect {
  if (READING_POSTS.some((address) => address.test(uri))) return READS;
  if (REPEATABLE_POSTS.test(uri)) return UPDATES;
  return NAMED_AS_READ.test(name) ? UNKNOWN : visible("sends an HTTP POST");
}

function effectOfOperation({ connector, id }: ConnectorOperation): StepEffect {
  const [, method = "", path] = /^(\w+) (.*)$/s.exec(id) ?? [];
  const name = path?.split("/").at(-1) ?? id;
  return cataloguedEffect(connector, id) ?? BY_METHOD.get(method) ?? effectOfVerb(name) ?? UNKNOWN;
}

/** Guesses the effect from the first known verb in an operation's name, such as `V4CalendarGetItems`. */
function effectOfVerb(name: string): StepEffect | undefined {
  const words = name.match(/[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => BY_VERB.get(word.toLowerCase())).find((effect) => effect !== undefined);
}

function visible(words: string): StepEffect {
  return { kind: "visible", words };
}

function repeatable(words: string): StepEffect {
  return { kind: "repeatable", words };
}
