// The Teams connector for local flows. Microsoft Graph lets no app post as itself, so each message is sent as an
// Adaptive Card to the webhook of a Teams workflow, which posts it.

import { z } from "zod";
import { isHttpsOrLoopback } from "../../clients/http/addresses.ts";
import type { HttpClient } from "../../clients/http/client.ts";
import { readUrl } from "../../clients/http/url.ts";
import { isJsonObject, type Json } from "../../core/json.ts";
import { nonEmptyText } from "../../core/settings.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { isSuccess } from "../../wdl/interpreter/world.ts";
import { defineConnector, type PerformOperation } from "../shared/live/connector.ts";
import { type ActionParameters, CALL_TIMEOUT_MS } from "../shared/live/invocation.ts";
import { callRefused, decodeBody, flowReply } from "../shared/live/replies.ts";
import { encodeBody, encodeUrl } from "../shared/live/requests.ts";
import { markdownOf } from "./markdown.ts";

const MAX_MESSAGE_BYTES = 28 * 1024;

interface TeamsWebhooks {
  http: HttpClient;
  /** Each webhook's URL, by its channel id, chat id or recipient in lower case. */
  urls: Map<string, string>;
}

/** `prefix` starts the names of the parameters for the message and its recipient, as in `body/messageBody`. */
type CardMaker = (parameters: ActionParameters, prefix: string) => Json | Promise<Json>;

const webhookUrl = nonEmptyText.refine(
  (url) => URL.canParse(url) && isHttpsOrLoopback(new URL(url)),
  "This is not an https URL. Copy it whole from the workflow's trigger.",
);

const teamsConnector = defineConnector({
  settings: z.strictObject({
    type: z.literal("teams").describe("Teams, through the webhooks of Workflows."),
    webhooks: z.record(nonEmptyText, webhookUrl).describe("A webhook's URL for each channel id, chat id or recipient."),
  }),
  connect({ webhooks }, { http }): TeamsWebhooks {
    return { http, urls: new Map(Object.entries(webhooks).map(([to, url]) => [to.toLowerCase(), url])) };
  },
  operations: {
    PostMessageToConversation: postCard("body", messageCard),
    PostCardToConversation: postCard("body", givenCard),
    PostUserAdaptiveCard: postCard("PostAdaptiveCardRequest", givenCard),
    PostChannelAdaptiveCard: postCard("PostAdaptiveCardRequest", givenCard),
    PostMessageToChannelV3: postCard("body", channelMessageCard),
    PostUserNotification: postCard("PostNotificationRequest", notificationCard),
    PostChannelNotification: postCard("PostNotificationRequest", notificationCard),
  },
  whyUnsupported({ parameters }) {
    const isAgent = textAt(parameters, "location")?.toLowerCase() === "powerva";
    return isAgent ? "Onceflow cannot post as a Copilot Studio agent." : undefined;
  },
});

export const teams = { connectors: { teams: teamsConnector } };

function postCard(prefix: string, makeCard: CardMaker): PerformOperation<TeamsWebhooks> {
  return async ({ http, urls }, invocation) => {
    const { parameters, signal } = invocation;
    const to = `${prefix}/recipient`;
    const channel = parameters.optional("channelId") ?? parameters.optional(`${to}/channelId`);
    const recipient = channel ?? parameters.optional(`${to}/to`) ?? parameters.text(to);
    const url = urls.get(recipient.replace(/;\s*$/, "").trim().toLowerCase());
    if (!url) throw callRefused("The connection has no webhook for the action's recipient.", "Add one under webhooks.");

    const content = await makeCard(parameters, prefix);
    const attachment = { contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content };
    const { bytes: body, contentType } = encodeBody({ type: "message", attachments: [attachment] });
    if (body.length > MAX_MESSAGE_BYTES) throw callRefused("The message is larger than Teams' 28KB.", "Shorten it.");

    const post = { ...readUrl(encodeUrl(url)), method: "POST", headers: { "content-type": contentType }, body };
    const reply = invocation.record(await http.send(post, CALL_TIMEOUT_MS, signal));
    return isSuccess(reply) ? flowReply(202, { id: null, messageLink: null, conversationId: recipient }) : reply;
  };
}

async function messageCard(parameters: ActionParameters, prefix: string): Promise<Json> {
  return textCard(await markdownOf(parameters.text(`${prefix}/messageBody`)));
}

async function channelMessageCard(parameters: ActionParameters, prefix: string): Promise<Json> {
  const text = await markdownOf(parameters.text(`${prefix}/body/content`));
  return textCard(text, parameters.optional(`${prefix}/subject`));
}

function notificationCard(parameters: ActionParameters, prefix: string): Json {
  return textCard(parameters.text(`${prefix}/messageBody`), parameters.optional(`${prefix}/messageTitle`));
}

function textCard(body: string, title?: string): Json {
  const text = title ? `**${title}**\n\n${body}` : body;
  return { type: "AdaptiveCard", version: "1.4", body: [{ type: "TextBlock", text, wrap: true }] };
}

function givenCard(parameters: ActionParameters, prefix: string): Json {
  const name = `${prefix}/messageBody`;
  const card = decodeBody(Buffer.from(parameters.text(name)), "application/json");
  if (isJsonObject(card) && textAt(card, "type") === "AdaptiveCard") return card;
  const problem = `The parameter ${name} is not the JSON of an Adaptive Card.`;
  throw callRefused(problem, "Check the quotes around its values.");
}
