// What connectors' operations do. An operation is known by its id or, in Logic Apps, by its method and path.

/**
 * - `none`: stays inside the run.
 * - `read`: asks, and changes nothing.
 * - `repeatable`: changes something, and a second time changes nothing more.
 * - `visible`: happens again each time.
 * - `unknown`: the definition does not tell. Whoever must be safe takes it as `visible`.
 */
export type StepEffectKind = "none" | "read" | "repeatable" | "visible" | "unknown";

export interface Effect {
  kind: StepEffectKind;
  /** Follows the action's name in a sentence, as in "sends an e-mail". */
  words: string;
}

export const READS: Effect = { kind: "read", words: "reads data" };
export const UPDATES: Effect = { kind: "repeatable", words: "updates something" };
export const DELETES: Effect = { kind: "repeatable", words: "deletes something" };
const UPSERTS: Effect = { kind: "repeatable", words: "creates or updates a row" };
const SETTLES: Effect = { kind: "repeatable", words: "settles a message" };
const CREATES_ROW: Effect = { kind: "visible", words: "creates a row" };
export const UNKNOWN: Effect = { kind: "unknown", words: "calls another system" };

const visible = (words: string): Effect => ({ kind: "visible", words });
const repeatable = (words: string): Effect => ({ kind: "repeatable", words });

const ANY = /^/;
const MAIL = /^(?:office365|outlook|gmail|smtp|sendgrid|sendmail)$/;
const FILES = /sharepoint|onedrive|blob|azurefile|filesystem|ftp|dropbox|^box$|googledrive|amazons3/;
const QUEUES = /servicebus|queue|eventhub|eventgrid|rabbitmq|^mq$/;

/** The first row that matches both connector and operation holds. */
const CATALOGUE: [connector: RegExp, operation: RegExp, effect: Effect][] = [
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

const EFFECTS_OF_VERBS: [verbs: string, effect: Effect][] = [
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

export function cataloguedEffect(connector: string, id: string): Effect | undefined {
  return CATALOGUE.find(([connectors, operations]) => connectors.test(connector) && operations.test(id))?.[2];
}

/** By the first verb in a name such as `V4CalendarGetItems`. */
export function effectOfVerb(name: string): Effect | undefined {
  const words = name.match(/[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) => BY_VERB.get(word.toLowerCase())).find((effect) => effect !== undefined);
}
