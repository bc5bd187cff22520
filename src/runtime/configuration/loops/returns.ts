// Whether a source watches what a target writes to, for each type of target.
import { hostname } from "node:os";
import type { Json } from "../../../core/json.ts";
import { connectionKeys } from "../../../integrations/rabbitmq/client/settings.ts";
import { entityKeys } from "../../../integrations/service-bus/client/settings.ts";
import { DATAVERSE, isSameTable, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isSet, textsAt } from "../written.ts";
import { blobFeedback, folderFeedback } from "./file-returns.ts";
import { type Feedback, type LoopSearch, sameAddress, type WriteAndSource } from "./write.ts";

const FEEDBACK_BY_TARGET: Record<string, (pair: WriteAndSource, installation: LoopSearch) => Feedback | undefined> = {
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

const DEFAULT_ADDRESS = { host: "127.0.0.1", port: 8080 };
const LOOPBACK = ["localhost", "127.0.0.1"];

export function feedbackOf(pair: WriteAndSource, installation: LoopSearch): Feedback | undefined {
  return FEEDBACK_BY_TARGET[textAt(pair.target, "type") ?? ""]?.(pair, installation);
}

function tableFeedback({ target, source }: WriteAndSource): Feedback | undefined {
  const [environment, tracking] =
    textAt(source, "type") === "dataverse"
      ? [source, source]
      : [valueAt(source, "dataverse"), valueAt(source, "dataverse", "reconcile")];
  const tableOf = (place: Json | undefined, owner = place) => ({
    connector: DATAVERSE,
    dataset: textAt(place, "url") ?? "",
    name: textAt(owner, "table") ?? "",
  });
  const isWatched = tracking && isSameTable(tableOf(environment, tracking), tableOf(target));
  return isWatched ? { isSure: true, fix: ROW_FIX } : undefined;
}

function listFeedback({ target, source }: WriteAndSource): Feedback | undefined {
  const listOf = (owner: Json) => ({
    connector: SHAREPOINT,
    dataset: textAt(owner, "site") ?? "",
    name: textAt(owner, "list") ?? "",
  });
  const isWatched = textAt(source, "type") === "sharepoint-list" && isSameTable(listOf(source), listOf(target));
  return isWatched ? { isSure: true, fix: ROW_FIX } : undefined;
}

function rabbitFeedback({ target, source }: WriteAndSource): Feedback | undefined {
  const isSameBroker = sameAddress([source, target], "url", connectionKeys.url, ({ hostname, port, vhost }) => [
    LOOPBACK.includes(hostname) || hostname.toLowerCase(),
    port,
    vhost.replace(/^%2f$/i, ""),
  ]);
  if (textAt(source, "type") !== "rabbitmq" || !isSameBroker) return undefined;
  // A message with an id of the user's choosing may well be taken for a repeat.
  const back = { isSure: !isSet(target, "messageId"), fix: MESSAGE_FIX };
  if (isSet(target, "queue")) return textAt(target, "queue") === textAt(source, "queue") ? back : undefined;
  if (textAt(target, "exchange") !== textAt(source, "subscribe", "exchange")) return undefined;

  const key = textAt(target, "routingKey") ?? "";
  const written = textsAt(source, "subscribe", "bindings");
  const bindings = written.length > 0 ? written : ["#"];
  if (bindings.includes("#")) return back;
  if (key.includes("@")) return { ...back, isSure: false };
  return bindings.some((binding) => binds(binding.split("."), key.split("."))) ? back : undefined;
}

/** As a topic exchange does: `*` stands for one word, and `#` for any number. */
function binds([pattern, ...patterns]: string[], words: string[]): boolean {
  const [word, ...rest] = words;
  if (pattern === "#") return binds(patterns, words) || (word !== undefined && binds([pattern, ...patterns], rest));
  if (pattern === undefined || word === undefined) return pattern === word;
  return (pattern === "*" || pattern === word) && binds(patterns, rest);
}

function serviceBusFeedback({ target, source }: WriteAndSource): Feedback | undefined {
  const entityOf = (owner: Json) => (textAt(owner, "queue") ?? textAt(owner, "topic"))?.toLowerCase();
  const isWatched =
    textAt(source, "type") === "service-bus" &&
    textAt(source, "deadLetters") !== "only" &&
    entityOf(source) === entityOf(target) &&
    sameAddress([source, target], "namespace", entityKeys.namespace, ({ host }) => host);
  // A subscription may have a filter that only the broker knows.
  return isWatched ? { isSure: isSet(source, "queue") && !isSet(target, "messageId"), fix: MESSAGE_FIX } : undefined;
}

/** Each call has a new Idempotency-Key, which the hook takes for the id of a new event. */
function hookFeedback(
  { target, source, sourceName }: WriteAndSource,
  { settings, listening }: LoopSearch,
): Feedback | undefined {
  const [, base, hook] = /^([^?#]*)\/hooks\/([^/?#]+)\/?(?:\?|$)/.exec(textAt(target, "url") ?? "") ?? [];
  const isPost = (textAt(target, "method") ?? "POST").toUpperCase() === "POST";
  if (base === undefined || hook !== sourceName || !isPost || textAt(source, "type") !== "webhook") return undefined;

  const normal = (url: string) => (URL.parse(url)?.href ?? url).replace(/\/+$/, "");
  const publicUrl = textAt(settings, "publicUrl");
  if (publicUrl !== undefined && normal(publicUrl) === normal(base)) return { isSure: true, fix: HOOK_FIX };

  const { host, port } = listening ?? DEFAULT_ADDRESS;
  const hooksPort = Number(valueAt(settings, "server", "hooks", "port"));
  const hosts = namesOf(textAt(settings, "server", "hooks", "host") ?? host);
  const scheme = isSet(valueAt(settings, "server"), "tls") ? "https" : "http";
  const isOwn = hosts.some((name) => normal(`${scheme}://${name}:${hooksPort || port}`) === normal(base));
  return isOwn ? { isSure: listening !== undefined || hooksPort > 0, fix: HOOK_FIX } : undefined;
}

/** The names under which this machine reaches what listens on `host`. */
function namesOf(host: string): string[] {
  if (host === "0.0.0.0" || host === "::") return [...LOOPBACK, "[::1]", "0.0.0.0", hostname()];
  return LOOPBACK.includes(host) ? LOOPBACK : [host.includes(":") ? `[${host}]` : host];
}
