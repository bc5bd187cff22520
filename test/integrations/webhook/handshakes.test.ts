import { describe, expect, test } from "vitest";
import { aHook } from "./hook.ts";

const token = { type: "token", secrets: ["s3cret"] };

describe("the CloudEvents handshake", () => {
  const from = (origin) => ({
    method: "OPTIONS",
    body: "",
    headers: { "webhook-request-origin": origin, "webhook-request-rate": "120" },
  });

  test("consents with no credential and creates no event", async () => {
    const { send, events } = aHook({ auth: token });

    expect(await send(from("sender.test"))).toEqual({
      status: 200,
      headers: { allow: "POST, OPTIONS", "webhook-allowed-origin": "sender.test", "webhook-allowed-rate": "*" },
    });
    expect(events).toEqual([]);
  });

  test("withholds consent from an origin that is not listed", async () => {
    const { send } = aHook({ handshake: { origins: ["Sender.test"] } });

    expect((await send(from("sender.test"))).headers).toHaveProperty("webhook-allowed-origin");
    expect((await send(from("other.test"))).headers).toEqual({ allow: "POST, OPTIONS" });
  });

  test("obeys the allow list", async () => {
    expect(await aHook({ allow: ["10.0.0.0/8"] }).send(from("sender.test"))).toMatchObject({ status: 403 });
  });
});

describe("Event Grid's validation", () => {
  const validation = {
    headers: { "aeg-event-type": "SubscriptionValidation", "aeg-subscription-name": "ORDERS" },
    body: [{ id: "1", data: { validationCode: "512d" } }],
  };

  test("is answered with its code and creates no event", async () => {
    const { send, events } = aHook({ handshake: { subscriptions: ["orders"] } });

    expect(await send(validation)).toEqual({ status: 200, body: { validationResponse: "512d" } });
    expect(events).toEqual([]);
  });

  test.each([
    ["without the credential", { auth: token }, {}, 401],
    ["for another subscription", { handshake: { subscriptions: "invoices" } }, {}, 403],
    ["without a code", {}, { body: [] }, 400],
  ])("is refused %s", async (_why, settings, change, status) => {
    expect(await aHook(settings).send({ ...validation, ...change })).toMatchObject({ status });
  });
});

describe("Slack's URL verification", () => {
  const body = '{"type":"url_verification","challenge":"abc"}';

  test("is answered only when signed, and creates no event", async () => {
    const { send, signed, events } = aHook({ auth: { type: "slack", secrets: ["s3cret"] } });

    expect(await send(signed(body))).toEqual({ status: 200, body: { challenge: "abc" } });
    expect(await send({ body })).toMatchObject({ status: 401 });
    expect(events).toEqual([]);
  });

  test("is an ordinary event for any other sender", async () => {
    expect(await aHook().send({ body })).toMatchObject({ status: 202 });
  });
});
