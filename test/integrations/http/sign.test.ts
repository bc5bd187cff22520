import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { aDelivery, aTarget } from "./http.ts";

const secretOf = (byte) => `whsec_${Buffer.alloc(24, byte).toString("base64")}`;

async function signedCall(secrets, delivery, now = Date.now()) {
  const sink = await startSink();
  await aTarget({ url: sink.url, sign: { secrets } }, new VirtualClock(now)).deliver(aDelivery(delivery));
  return sink.calls[0];
}

test("the reference library accepts the call under each of the secrets, and under no other", async () => {
  const { text, headers } = await signedCall([secretOf(1), secretOf(2)], { body: '{"t": "é", "n": 1.0}' });
  const verify = (secret) => new Webhook(secret).verify(text, headers);
  expect([verify(secretOf(1)), verify(secretOf(2))]).toEqual(Array(2).fill({ t: "é", n: 1 }));
  expect(() => verify(secretOf(3))).toThrow();
  expect(headers["webhook-id"]).toBe(headers["idempotency-key"]);
});

test("the signature is that of the published example", async () => {
  const delivery = { idempotencyKey: "msg_p5jXN8AQM9LWM0D4loKWxJek", body: '{"test": 2432232314}' };
  const { headers } = await signedCall(["whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"], delivery, 1_614_265_330_000);
  expect(headers["webhook-signature"]).toBe("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
});

test("the id holds no dot", async () => {
  const { headers } = await signedCall([secretOf(1)], { idempotencyKey: "4711.3" });
  expect(headers["webhook-id"]).toBe("4711%2E3");
});
