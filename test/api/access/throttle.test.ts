import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { MAX_CLIENTS, SignInThrottle } from "../../../src/api/access/throttle.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { browserAt, runWith } from "./browser.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function pastTheLimit(address) {
  const clock = new VirtualClock();
  const throttle = new SignInThrottle(clock, { warn() {} });
  times(10, (index) => throttle.countFailure(address, `wrong-${index}`));
  const isLimited = (from) =>
    throttle.check(from, "one more".repeat(4), false).then(
      () => false,
      () => true,
    );
  return { clock, throttle, isLimited };
}

test("after ten wrong tokens an address gets 429 for five minutes, and its flows and its neighbours go on", async () => {
  const clock = new VirtualClock();
  const service = await runWith({ server: { trustedProxies: "127.0.0.1" } }, { clock });
  const { token } = (await service.api("/tokens", { name: "ann", scopes: ["read"] })).body;
  const [guesser, neighbour] = ["192.0.2.1", "192.0.2.2"].map((address) => ({ "x-forwarded-for": address }));
  const signIn = (secret, from) => browserAt(service).signInWith(secret, from);
  const call = (secret, from) => service.api("/jobs", undefined, { ...from, authorization: `Bearer ${secret}` });

  const replies = await Promise.all(times(10, (index) => (index % 2 ? signIn : call)(`wrong-${index}`, guesser)));
  expect(replies.map(({ status }) => status)).toEqual(times(10, () => 401));
  expect(await signIn("wrong-10", guesser)).toMatchObject({ status: 429, headers: { "retry-after": "2" } });
  expect(service.logs.filter(({ msg }) => msg === "too many failed sign-ins")).toMatchObject([
    { address: "192.0.2.1" },
  ]);
  expect([(await call(token, guesser)).status, (await signIn("wrong-10", neighbour)).status]).toEqual([200, 401]);

  clock.advance(5 * 60_000);
  expect((await signIn("wrong-11", guesser)).status).toBe(401);
});

test("a flow that keeps sending one stale token uses up nobody's attempts", async () => {
  const service = await runWith();
  const replies = await Promise.all(times(30, () => service.api("/jobs", undefined, { authorization: "Bearer old" })));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([401]));
  expect((await browserAt(service).signInWith(`${ADMIN_TOKEN}x`)).status).toBe(401);
});

test.each([true, false])("past the limit, short tokens are answered four a second (right: %s)", async (isRight) => {
  const { clock, throttle } = pastTheLimit("192.0.2.1");
  const answered = new Set();
  times(12, (index) =>
    throttle
      .check("192.0.2.1", `short-${index}`, isRight)
      .catch(() => {})
      .then(() => answered.add(index)),
  );
  await setImmediate();
  // The last three guesses would wait for more than two seconds, so they are refused.
  expect(answered).toEqual(new Set([0, 9, 10, 11]));
  await expect(throttle.check("192.0.2.1", "short", isRight)).rejects.toMatchObject({ code: "too-many-attempts" });
  clock.advance(1_000);
  await setImmediate();
  expect(answered).toEqual(new Set([0, 1, 2, 3, 4, 9, 10, 11]));
});

test("an IPv6 network is one client, and IPv4 clients of a dual-stack socket are not", async () => {
  const { isLimited } = pastTheLimit("2001:db8::1");
  expect([await isLimited("2001:0DB8:0:0:1:2:3:4"), await isLimited("2001:db8:0:1::1")]).toEqual([true, false]);
  expect(await pastTheLimit("::ffff:192.0.2.1").isLimited("::ffff:192.0.2.2")).toBe(false);
});

test("only so many addresses are remembered", async () => {
  const { throttle, isLimited } = pastTheLimit("192.0.2.1");
  times(MAX_CLIENTS, (index) => throttle.countFailure(`10.0.${index >> 8}.${index & 255}`, "wrong"));
  expect(await isLimited("192.0.2.1")).toBe(false);
});
