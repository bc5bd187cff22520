// Microsoft Graph lets no app post as itself, so a message goes to the webhook of a workflow that posts it.
import type { HttpClient } from "../../clients/http/client.ts";
import { readUrl } from "../../clients/http/url.ts";
import { isJsonObject, type Json } from "../../core/json.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { isSuccess, type Reply } from "../../wdl/interpreter/index.ts";
import { contentOf } from "../flow/live/http/reply.ts";
import { bytesOf, urlOf } from "../flow/live/http/request.ts";
import type { Parameters } from "../flow/live/parameters.ts";
import { refusal, reply } from "../flow/live/sent.ts";
import { connector } from "../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../shared/live/errand.ts";
import { markdownOf } from "./markdown.ts";

const MAX_MESSAGE_BYTES = 28 * 1024;

interface Webhooks {
  http: HttpClient;
  /** By recipient, in lower case. */
  urls: Map<string, string>;
}

export const teams = connector({
  type: "teams",
  link({ webhooks }, { http }): Webhooks {
    return { http, urls: new Map(Object.entries(webhooks).map(([to, url]) => [to.toLowerCase(), url])) };
  },
  operations: {
    PostMessageToConversation: posting("body", async (given) =>
      textCard(await markdownOf(given.text("body/messageBody"))),
    ),
    PostCardToConversation: posting("body", (given) => cardIn(given, "body/messageBody")),
    PostUserAdaptiveCard: posting("PostAdaptiveCardRequest", (given) =>
      cardIn(given, "PostAdaptiveCardRequest/messageBody"),
    ),
    PostChannelAdaptiveCard: posting("PostAdaptiveCardRequest", (given) =>
      cardIn(given, "PostAdaptiveCardRequest/messageBody"),
    ),
    PostMessageToChannelV3: posting("body", async (given) =>
      titled(given.optional("body/subject"), await markdownOf(given.text("body/body/content"))),
    ),
    PostUserNotification: posting("PostNotificationRequest", notification),
    PostChannelNotification: posting("PostNotificationRequest", notification),
  },
  objection({ parameters }) {
    const isAgent = textAt(parameters, "location")?.toLowerCase() === "powerva";
    return isAgent ? "Onceflow cannot post as a Copilot Studio agent." : undefined;
  },
});

/** `request` is the parameter that holds the recipient. */
function posting(request: string, cardOf: (parameters: Parameters) => Json | Promise<Json>) {
  return async ({ http, urls }: Webhooks, errand: Errand): Promise<Reply> => {
    const { parameters, signal } = errand;
    const to = `${request}/recipient`;
    const channel = parameters.optional("channelId") ?? parameters.optional(`${to}/channelId`);
    const recipient = channel ?? parameters.optional(`${to}/to`) ?? parameters.text(to);
    const url = urls.get(recipient.replace(/;\s*$/, "").trim().toLowerCase());
    if (!url) throw refusal("The connection has no webhook for the action's recipient.", "Add one under webhooks.");

    const card = {
      contentType: "application/vnd.microsoft.card.adaptive",
      contentUrl: null,
      content: await cardOf(parameters),
    };
    const { bytes: body, contentType } = bytesOf({ type: "message", attachments: [card] });
    if (body.length > MAX_MESSAGE_BYTES) throw refusal("The message is larger than Teams' 28KB.", "Shorten it.");
    const post = { ...readUrl(urlOf(url)), method: "POST", headers: { "content-type": contentType }, body };
    const answer = errand.conclude(await http.send(post, CALL_TIMEOUT_MS, signal));
    return isSuccess(answer) ? reply(202, { id: null, messageLink: null, conversationId: recipient }) : answer;
  };
}

function notification(parameters: Parameters): Json {
  const title = parameters.optional("PostNotificationRequest/messageTitle");
  return titled(title, parameters.text("PostNotificationRequest/messageBody"));
}

function titled(title: string | undefined, text: string): Json {
  return textCard(title ? `**${title}**\n\n${text}` : text);
}

function textCard(text: string): Json {
  return { type: "AdaptiveCard", version: "1.4", body: [{ type: "TextBlock", text, wrap: true }] };
}

function cardIn(parameters: Parameters, name: string): Json {
  const card = contentOf(Buffer.from(parameters.text(name)), "application/json");
  if (isJsonObject(card) && textAt(card, "type") === "AdaptiveCard") return card;
  throw refusal(`The parameter ${name} is not the JSON of an Adaptive Card.`, "Check the quotes around its values.");
}
