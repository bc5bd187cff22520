import { z } from "zod";
import { probeOrigin } from "../../../clients/http/probe.ts";
import type { AlertMessage } from "../message.ts";
import type { ChannelSettings } from "./channel.ts";
import { httpChannel, jsonPost, url } from "./http.ts";

const WORD_JOINER = "\u2060";
/** The places inside what a client would act on even in plain text: an address, and the `{{DATE(…)}}` of cards. */
const LIVE_TEXT = /(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=\{)(?=\{)/gi;

export const teams = z
  .strictObject({
    type: z.literal("teams").describe("Posts each notice as an Adaptive Card, through a Teams workflow."),
    url: url.describe("The URL of the workflow's trigger. It is treated as a secret."),
  })
  .transform(
    ({ type, url }): ChannelSettings => ({
      type,
      probe: (_clock, signal) => probeOrigin(url.origin, signal),
      open: (clock) =>
        httpChannel(clock, (message) => jsonPost(url, { "idempotency-key": message.id }, cardOf(message))),
    }),
  );

/** Teams reads a `TextBlock` and a `FactSet` as Markdown, so all text goes into runs, which it does not. */
function cardOf({ state, title, text, isUrgent, facts, link, traceLink }: AlertMessage) {
  const color = isUrgent ? "Attention" : state === "cleared" ? "Good" : "Default";
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      line([run(title, { weight: "Bolder", size: "Medium", color })]),
      line([run(text)]),
      ...facts.map(([label, value], at) =>
        line([run(`${label}: `, { weight: "Bolder" }), run(value)], at === 0 ? "Medium" : "None"),
      ),
    ],
    actions: [button("Open in Onceflow", link), ...(traceLink ? [button("The event's trace", traceLink)] : [])],
  };
  const contentType = "application/vnd.microsoft.card.adaptive";
  return { type: "message", attachments: [{ contentType, contentUrl: null, content }] };
}

function button(title: string, url: string) {
  return { type: "Action.OpenUrl", title, url };
}

function line(inlines: object[], spacing = "Default") {
  return { type: "RichTextBlock", spacing, inlines };
}

function run(text: string, style = {}) {
  return { type: "TextRun", text: text.replace(LIVE_TEXT, WORD_JOINER), ...style };
}
