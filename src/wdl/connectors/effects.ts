// What an action does to the world, and so whether it may be done twice.
import { remembered } from "../../core/remembered.ts";
import type { Operation, Step } from "../definitions/model.ts";
import { cataloguedEffect, DELETES, type Effect, effectOfVerb, READS, UNKNOWN, UPDATES } from "./effect-catalogue.ts";
import { onceflowField, onceflowOperationOf } from "./onceflow.ts";
import { requestOf } from "./request.ts";

const NONE: Effect = { kind: "none", words: "stays inside the run" };
const POSTS: Effect = { kind: "visible", words: "sends an HTTP POST" };

const BY_METHOD = new Map([
  ...["GET", "HEAD", "OPTIONS"].map((method) => [method, READS] as const),
  ...["PUT", "PATCH", "MERGE"].map((method) => [method, UPDATES] as const),
  ["DELETE", DELETES],
]);

/** Addresses that take a POST only because the question needs a body. */
const READING_POSTS = [
  /\/oauth2?\b|\/tokens?(?:[/?]|$)|\/contextinfo\b/i,
  /[/.](?:query|search|postquery|advancedqueries|runHuntingQuery|RenderListData\w*)(?:[/?(]|$)|ResourceGraph\//i,
  /[/.](?:get|list|check|find)[a-z]*(?:\?|$)/i,
  /\/(?:completions|embeddings)\b/i,
];

/** Addresses at which a second POST finds its work done. */
const REPEATABLE_POSTS =
  /\/\$ref$|\/(?:ensureuser|(?:break|reset)roleinheritance|(?:add|remove)roleassignment|recycle|dismiss)\b/i;

/** A name is only its author's word, so it makes a POST unknown and not a read. */
const NAMED_AS_READ = /^(?:HTTP[_-]*)?(?:[Gg]et|[Ll]ist|[Ff]ind|[Ss]earch|[Qq]uery)(?![a-z]|_or_|Or[A-Z])/;

/** Types outside the model that run code or reach another system. The others only transform data. */
const CALLS_OUT = /^(?:Function|InvokeFunction|ApiManagement|SendToBatch|Agent|(?:CSharp|PowerShell)\w*Code)$/i;

/** Its own, without those of the actions in it or of the flow that it starts. */
export const effectOf = remembered((step: Step): Effect => {
  const ours = onceflowOperationOf(step);
  if (ours === "SendEvent" && !onceflowField(step, "eventId")) return { kind: "visible", words: "sends an event" };
  if (ours) return { kind: "repeatable", words: "calls Onceflow" };
  const request = requestOf(step);
  if (request?.method === "POST") return effectOfPost(request.uri, step.name);
  if (request) return BY_METHOD.get(request.method) ?? UNKNOWN;
  if (step.operation) return effectOfOperation(step.operation);
  if (step.type === "Workflow") return { kind: "unknown", words: "runs a child flow" };
  if (step.type === "HttpWebhook") return { kind: "visible", words: "starts work in another system" };
  return CALLS_OUT.test(step.writtenType) ? UNKNOWN : NONE;
});

/** Whether it settles a message or reports to Onceflow. Both are made to be repeated, and start no work. */
export function isBookkeeping(step: Step): boolean {
  const isToQueue = step.operation?.connector.includes("servicebus") || onceflowOperationOf(step) !== undefined;
  return isToQueue && effectOf(step).kind === "repeatable";
}

function effectOfPost(uri: string, name: string): Effect {
  if (READING_POSTS.some((address) => address.test(uri))) return READS;
  if (REPEATABLE_POSTS.test(uri)) return UPDATES;
  return NAMED_AS_READ.test(name) ? UNKNOWN : POSTS;
}

function effectOfOperation({ connector, id }: Operation): Effect {
  const [, method = "", path] = /^(\w+) (.*)$/s.exec(id) ?? [];
  const name = path?.split("/").at(-1) ?? id;
  return cataloguedEffect(connector, id) ?? BY_METHOD.get(method) ?? effectOfVerb(name) ?? UNKNOWN;
}
