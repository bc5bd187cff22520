import { expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { connector } from "../../support/flows.ts";
import { refused, routed, runLive, tryOnce } from "../flow/live/fixture.ts";

test("Teams gets a card at its recipient's webhook, and at no other", async () => {
  const hook = await startSink(() => 202);
  const webhooks = { "19:ops": `${hook.url}/ops?sig=a%2F`, "Ada@x.test": `${hook.url}/ada` };
  const settings = { connections: { teams: { type: "teams", webhooks } } };
  const card = { type: "AdaptiveCard", body: [] };
  const html = '<p>A &amp; <b>B</b>&nbsp;<br><a href="https://x.test">C</a></p>';
  const post = (recipient, messageBody) =>
    connector("teams", "PostCardToConversation", { body: { recipient, messageBody } });
  const path = "/beta/teams/conversation/message/poster/Flow bot/location/Channel";
  const actions = {
    Text: routed("teams", "post", path, {
      body: { recipient: { groupId: "g", channelId: "19:ops" }, messageBody: html },
    }),
    Card: post("ada@x.test;", JSON.stringify(card)),
    Older: routed("teams", "post", "/v3/beta/teams/g/channels/19:ops/messages", {
      body: { subject: "S", body: { content: "<i>x" } },
    }),
    Note: connector("teams", "PostUserNotification", {
      PostNotificationRequest: { recipient: { to: "ada@x.test" }, messageBody: "y" },
    }),
  };
  expect((await runLive(actions, settings)).status).toBe("Succeeded");
  expect(await tryOnce(post("bo@x.test", card), settings)).toEqual(refused("no webhook"));
  expect(await tryOnce(post("ada@x.test", "{ broken"), settings)).toEqual(refused("Adaptive Card"));
  expect(hook.calls.map(({ url, text }) => [url, JSON.parse(text).attachments[0].content])).toMatchObject([
    ["/ops?sig=a%2F", { body: [{ text: "A & **B**\n\n[C](https://x.test)" }] }],
    ["/ada", card],
    ["/ops?sig=a%2F", { body: [{ text: expect.stringMatching(/^\*\*S\*\*\n\n_?x_?$/) }] }],
    ["/ada", { body: [{ text: "y" }] }],
  ]);
});
