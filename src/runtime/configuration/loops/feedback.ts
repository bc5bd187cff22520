// Whether what a target writes comes back as an event of a source, for each type of target.
import { realpathSync } from "node:fs";
import { hostname } from "node:os";
import { posix, resolve, sep } from "node:path";
import type { z } from "zod";
import type { ListenAddress } from "../../../api/listeners.ts";
import type { Json, JsonObject } from "../../../core/json.ts";
import type { RuleViolation } from "../../../flows/check/rule.ts";
import { accountSettings } from "../../../integrations/blob/settings.ts";
import { connectionKeys } from "../../../integrations/rabbitmq/settings.ts";
import { entityKeys } from "../../../integrations/service-bus/settings.ts";
import { FileSelection } from "../../../integrations/shared/files/selection.ts";
import { DATAVERSE, isSameTable, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { plainText, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isSet, textsAt } from "../raw.ts";

export interface LoopSearch {
  /**
   * The whole configuration. Its `${NAME}` variables need not be filled in: two addresses that name the same variable
   * are equal.
   */
  settings: JsonObject;
  /** The folder from which relative paths start. */
  folder: string;
  /** The address at which the service listens. Unknown unless it is starting or running. */
  listening?: ListenAddress | undefined;
}

/** One thing that a route's work writes to. */
export interface RouteWrite {
  /** The target's settings. An action of a local flow is described as the target that would make the same write. */
  target: Json;
  /**
   * Whether every job makes the write, and a source that watched the written place would see each write as a new
   * change.
   */
  isSure: boolean;
  /**
   * Whether a condition guards the write. The write itself leaves the condition true, but another route's write may
   * make it false.
   */
  isConditional?: boolean;
  /** The columns, in lower case, that get a different value at each write. */
  volatileColumns: string[];
}

/** A write, and a source that may be watching it. */
interface WriteAndSource {
  target: Json;
  /** The source whose event caused the write. */
  origin: Json;
  source: Json;
  sourceName: string;
}

/** How a write comes back as an event of a source. */
export interface WriteFeedback {
  isSure: boolean;
  /** Whether the write copies a file under the same name. Copying such a file back to its origin changes nothing. */
  isCopy?: boolean;
  fix: Pick<RuleViolation, "mend" | "paste">;
}

const FEEDBACK_BY_TARGET: Record<string, (pair: WriteAndSource, search: LoopSearch) => WriteFeedback | undefined> = {
  dataverse: tableFeedback,
  "sharepoint-list": listFeedback,
  folder: folderFeedback,
  blob: blobFeedback,
  rabbitmq: rabbitFeedback,
  "service-bus": serviceBusFeedback,
  http: hookFeedback,
};

const ROW_FIX = {
  mend: "List the account that writes under ignoreActors, or list under changed only columns that the write leaves as they are.",
  paste: `ignoreActors: ["\${APPLICATION_USER_ID}"]`,
};
const MESSAGE_FIX = { mend: "Send to another queue, or give the route a when that its own messages fail." };
const HOOK_FIX = { mend: "Call another address, or give the route a when that its own calls fail." };

const FILE_FIX = {
  mend: "Write to a folder that the source does not watch, or list what is written under the source's exclude.",
};

const DEFAULT_ADDRESS = { host: "127.0.0.1", port: 8080 };
const LOOPBACK = ["localhost", "127.0.0.1"];

const EXPRESSION = /^@[^{@].*|@\{[^}]*\}/gs;
const OWN_FILE_NAME = /@\{triggerBody\(\)\??\['(?:name|path)'\]\}/i;

export function feedbackOf(pair: WriteAndSource, search: LoopSearch): WriteFeedback | undefined {
  return FEEDBACK_BY_TARGET[textAt(pair.target, "type") ?? ""]?.(pair, search);
}

/** Whether a template gives a different value each time that it is evaluated. */
export function isVolatile(template: Json | undefined): boolean {
  return typeof template === "string" && /@.*\b(?:guid|rand|utcNow)\(/is.test(template);
}

function tableFeedback({ target, source }: WriteAndSource): WriteFeedback | undefined {
  const [environment, tracking] =
    textAt(source, "type") === "dataverse"
      ? [source, source]
      : [valueAt(source, "dataverse"), valueAt(source, "dataverse", "reconcile")];
  const tableOf = (connection: Json | undefined, owner = connection) => ({
    connector: DATAVERSE,
    dataset: textAt(connection, "url") ?? "",
    name: textAt(owner, "table") ?? "",
  });
  const isWatched = tracking && isSameTable(tableOf(environment, tracking), tableOf(target));
  return isWatched ? { isSure: true, fix: ROW_FIX } : undefined;
}

function listFeedback({ target, source }: WriteAndSource): WriteFeedback | undefined {
  const listOf = (owner: Json) => ({
    connector: SHAREPOINT,
    dataset: textAt(owner, "site") ?? "",
    name: textAt(owner, "list") ?? "",
  });
  const isWatched = textAt(source, "type") === "sharepoint-list" && isSameTable(listOf(source), listOf(target));
  return isWatched ? { isSure: true, fix: ROW_FIX } : undefined;
}

function rabbitFeedback({ target, source }: WriteAndSource): WriteFeedback | undefined {
  const isSameBroker = sameAddress([source, target], "url", connectionKeys.url, ({ hostname, port, vhost }) => [
    LOOPBACK.includes(hostname) || hostname.toLowerCase(),
    port,
    vhost.replace(/^%2f$/i, ""),
  ]);
  if (textAt(source, "type") !== "rabbitmq" || !isSameBroker) return undefined;
  // If the target sets `messageId`, the source may drop the returning message as a duplicate, so the loop is not sure.
  const feedback = { isSure: !isSet(target, "messageId"), fix: MESSAGE_FIX };
  if (isSet(target, "queue")) return textAt(target, "queue") === textAt(source, "queue") ? feedback : undefined;
  if (textAt(target, "exchange") !== textAt(source, "subscribe", "exchange")) return undefined;

  const key = textAt(target, "routingKey") ?? "";
  const written = textsAt(source, "subscribe", "bindings");
  const bindings = written.length > 0 ? written : ["#"];
  if (bindings.includes("#")) return feedback;
  if (key.includes("@")) return { ...feedback, isSure: false };
  return bindings.some((binding) => matchesBinding(binding.split("."), key.split("."))) ? feedback : undefined;
}

/** Matches a routing key as a topic exchange does: `*` stands for one word, and `#` for any number of words. */
function matchesBinding([pattern, ...patterns]: string[], words: string[]): boolean {
  const [word, ...rest] = words;
  if (pattern === "#")
    return matchesBinding(patterns, words) || (word !== undefined && matchesBinding([pattern, ...patterns], rest));
  if (pattern === undefined || word === undefined) return pattern === word;
  return (pattern === "*" || pattern === word) && matchesBinding(patterns, rest);
}

function serviceBusFeedback({ target, source }: WriteAndSource): WriteFeedback | undefined {
  const entityOf = (owner: Json) => (textAt(owner, "queue") ?? textAt(owner, "topic"))?.toLowerCase();
  const isWatched =
    textAt(source, "type") === "service-bus" &&
    textAt(source, "deadLetters") !== "only" &&
    entityOf(source) === entityOf(target) &&
    sameAddress([source, target], "namespace", entityKeys.namespace, ({ host }) => host);
  // Only a queue is sure to loop, since a topic's subscription may have a filter that only the broker knows.
  return isWatched ? { isSure: isSet(source, "queue") && !isSet(target, "messageId"), fix: MESSAGE_FIX } : undefined;
}

/** For a call to one of the service's own webhooks. Each call has a new Idempotency-Key, so each is a new event. */
function hookFeedback(
  { target, source, sourceName }: WriteAndSource,
  { settings, listening }: LoopSearch,
): WriteFeedback | undefined {
  const [, base, hook] = /^([^?#]*)\/hooks\/([^/?#]+)\/?(?:\?|$)/.exec(textAt(target, "url") ?? "") ?? [];
  const isPost = (textAt(target, "method") ?? "POST").toUpperCase() === "POST";
  if (base === undefined || hook !== sourceName || !isPost || textAt(source, "type") !== "webhook") return undefined;

  const normal = (url: string) => (URL.parse(url)?.href ?? url).replace(/\/+$/, "");
  const publicUrl = textAt(settings, "publicUrl");
  if (publicUrl !== undefined && normal(publicUrl) === normal(base)) return { isSure: true, fix: HOOK_FIX };

  const { host, port } = listening ?? DEFAULT_ADDRESS;
  const hooksPort = Number(valueAt(settings, "server", "hooks", "port"));
  const hosts = hostNamesOf(textAt(settings, "server", "hooks", "host") ?? host);
  const scheme = isSet(valueAt(settings, "server"), "tls") ? "https" : "http";
  const isOwn = hosts.some((name) => normal(`${scheme}://${name}:${hooksPort || port}`) === normal(base));
  return isOwn ? { isSure: listening !== undefined || hooksPort > 0, fix: HOOK_FIX } : undefined;
}

/** The host names under which this machine reaches a server that listens on `host`. */
function hostNamesOf(host: string): string[] {
  if (host === "0.0.0.0" || host === "::") return [...LOOPBACK, "[::1]", "0.0.0.0", hostname()];
  return LOOPBACK.includes(host) ? LOOPBACK : [host.includes(":") ? `[${host}]` : host];
}

function folderFeedback(pair: WriteAndSource, { folder }: LoopSearch): WriteFeedback | undefined {
  if (textAt(pair.source, "type") !== "folder") return undefined;
  return fileFeedback(pair, "path", (path) => realPath(resolve(folder, path.replaceAll("\\", "/"))));
}

function blobFeedback(pair: WriteAndSource): WriteFeedback | undefined {
  const { source, target } = pair;
  const isSameContainer =
    textAt(source, "type") === "blob" &&
    textAt(source, "container") === textAt(target, "container") &&
    sameAddress([source, target], "account", accountSettings, ({ url }) => url);
  return isSameContainer ? fileFeedback(pair, "prefix", (prefix) => posix.resolve("/", prefix)) : undefined;
}

/** `key` is the setting that names the folder, in both source and target. `locate` makes a folder's path absolute. */
function fileFeedback(
  { target, origin, source }: WriteAndSource,
  key: string,
  locate: (path: string) => string,
): WriteFeedback | undefined {
  const root = locate(textAt(source, key) ?? "");
  const within = (path: string) => posix.relative(root, locate(path));
  const template = textAt(target, "name");
  const given = sampleName(origin);
  const path = posix.join(within(textAt(target, key) ?? ""), template?.replace(EXPRESSION, () => given) ?? given);
  if (path.startsWith("../") || !fileSelectionOf(source, within).takes(path)) return undefined;

  const isCopy = template === undefined && path === given && givesFiles(origin) && leavesFiles(origin);
  // A target does not write the same bytes under the same name again, so the loop goes on only if each round makes a
  // new name.
  const keepsChanging = template === undefined || (OWN_FILE_NAME.test(template) && lengthensName(template));
  return { isSure: keepsChanging && !isSet(source, "marker", "checksum", "split"), isCopy, fix: FILE_FIX };
}

/**
 * Whether the target's `name` template adds to the file's own name, so that the name grows in each round. A subfolder
 * before the bare file name does not count, since the next round drops it.
 */
function lengthensName(template: string): boolean {
  const kept = /'path'/i.test(template) ? template : posix.basename(template);
  return kept.replace(OWN_FILE_NAME, "") !== "";
}

/** A typical name that a file target gives to an event of this source, if the target has no `name` setting. */
function sampleName(origin: Json): string {
  if (!givesFiles(origin)) return "event.json";
  const [pattern = "file.*"] = textsAt(origin, "include");
  return pattern.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/[*?]+/g, "x");
}

function fileSelectionOf(source: Json, within: (path: string) => string): FileSelection {
  const include = textsAt(source, "include");
  const choices = {
    include: include.length > 0 ? include : undefined,
    exclude: textsAt(source, "exclude"),
    subfolders: valueAt(source, "subfolders") === true,
    temporary: valueAt(source, "temporary") === true,
  };
  const destinations = ["onDone", "onFailed"].flatMap((end) => textsAt(source, end, "moveTo"));
  return new FileSelection(choices, destinations.map(within));
}

function givesFiles(source: Json): boolean {
  return ["folder", "blob", "drive"].includes(textAt(source, "type") ?? "") && !isSet(source, "split");
}

function leavesFiles(source: Json): boolean {
  return (valueAt(source, "onDone") ?? "leave") === "leave";
}

/** The path with forward slashes, and with symbolic links resolved as far as the path exists. */
function realPath(path: string): string {
  try {
    return realpathSync(path).replaceAll(sep, "/");
  } catch {
    const [parent, name] = [resolve(path, ".."), posix.basename(path.replaceAll(sep, "/"))];
    return parent === path ? path : posix.join(realPath(parent), name);
  }
}

/**
 * Whether the setting `key` of a source and of a target names the same system, even with different credentials. If an
 * unfilled variable keeps `schema` from reading the setting, the texts are compared.
 */
function sameAddress<Read>(
  owners: [Json, Json],
  key: string,
  schema: z.ZodType<Read>,
  addressOf: (read: Read) => unknown,
): boolean {
  const [one, other] = owners.map((owner) => {
    const { data } = schema.safeParse(valueAt(owner, key));
    return data ? JSON.stringify(addressOf(data)) : plainText(valueAt(owner, key));
  });
  return one === other;
}
