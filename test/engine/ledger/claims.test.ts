import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { answer, conflict, MINUTE, runLedger } from "./set-up.ts";

describe.each(databases)("claims on $name", ({ place }) => {
  test("one owner goes ahead; the others wait, and then get its result", async () => {
    const { claim, complete } = await runLedger(place());
    expect(await claim("a")).toEqual(answer("claimed"));
    expect(await claim("b")).toEqual(answer("in-progress"));
    expect(await complete("a", { result: { id: 7 } })).toEqual(answer("done", { id: 7 }));
    expect(await claim("b")).toEqual(answer("done", { id: 7 }));
  });

  test("scopes are independent, and keys differ by case", async () => {
    const { claim } = await runLedger(place());
    await claim("a");
    expect(await claim("b", { scope: "farewell" })).toEqual(answer("claimed"));
    expect(await claim("b", { key: "LEAD-9" })).toEqual(answer("claimed"));
  });

  test("an owner that asks again is told to go ahead only while its claim runs", async () => {
    const { claim, complete, clock, history } = await runLedger(place());
    await claim("a");
    clock.advance(15 * MINUTE - 1);
    expect(await claim("a")).toEqual(answer("claimed"));
    clock.advance(1);
    expect(await claim("a")).toEqual(answer("outcome-unknown"));
    await complete("a");
    expect(await claim("a")).toEqual(answer("done"));
    expect(await history()).toEqual(["a claimed", "a completed"]);
  });

  test("a claim that runs out is never free, and its owner can still fail it", async () => {
    const { claim, fail, clock } = await runLedger(place());
    await claim("a", { ttl: "1m" });
    clock.advance(MINUTE);
    expect(await claim("b")).toEqual(answer("outcome-unknown"));
    clock.jump(365 * 24 * 60 * MINUTE);
    expect(await claim("b")).toEqual(answer("outcome-unknown"));
    await fail("a");
    expect(await claim("b")).toEqual(answer("claimed"));
  });

  test("extending revives a claim that has run out, and never shortens one", async () => {
    const { claim, extend, clock } = await runLedger(place());
    await claim("a");
    clock.advance(20 * MINUTE);
    expect(await extend("a", { ttl: "PT1H" })).toEqual(answer("claimed"));
    await extend("a", { ttl: "1s" });
    clock.advance(60 * MINUTE - 1);
    expect(await claim("b")).toEqual(answer("in-progress"));
    clock.advance(1);
    expect(await claim("b")).toEqual(answer("outcome-unknown"));
  });

  test("the first result stays when completing is repeated", async () => {
    const { claim, complete, history } = await runLedger(place());
    await claim("a");
    await complete("a", { result: "first" });
    expect(await complete("a", { result: "second" })).toEqual(answer("done", "first"));
    expect(await history()).toEqual(["a claimed", "a completed"]);
  });

  test("a late repeat of a failure leaves the next owner's claim alone", async () => {
    const { claim, fail, show } = await runLedger(place());
    await claim("a");
    await fail("a", { reason: "Mailbox full" });
    expect(await claim("b")).toEqual(answer("claimed"));

    expect(await fail("a", { reason: "Mailbox full" })).toEqual(answer("failed"));
    expect(await claim("c")).toEqual(answer("in-progress"));
    expect((await show()).history).toMatchObject([
      { action: "claimed", owner: "a", actor: "admin" },
      { action: "failed", owner: "a", reason: "Mailbox full" },
      { action: "claimed", owner: "b" },
    ]);
  });

  test("an owner that failed can try again, and fail again", async () => {
    const { claim, fail, history } = await runLedger(place());
    for (const call of [claim, fail, claim, fail]) await call("a");
    expect(await history()).toEqual(["a claimed", "a failed", "a claimed", "a failed"]);
  });

  test("nobody but the owner can extend, complete or fail a claim", async () => {
    const { claim, extend, complete, fail, clock, history } = await runLedger(place());
    for (const call of [extend, complete, fail]) expect(await call("a")).toMatchObject(conflict("not-claimed"));
    await claim("a");
    for (const call of [extend, complete, fail]) expect(await call("b")).toMatchObject(conflict("not-the-owner"));
    clock.advance(15 * MINUTE);
    for (const call of [extend, complete, fail]) expect(await call("b")).toMatchObject(conflict("not-the-owner"));
    expect(await history()).toEqual(["a claimed"]);
  });

  test("an owner cannot take back how it ended its claim", async () => {
    const { claim, extend, complete, fail } = await runLedger(place());
    await claim("a");
    await fail("a");
    for (const call of [extend, complete]) expect(await call("a")).toMatchObject(conflict("already-failed"));
    await claim("b");
    await complete("b");
    for (const call of [extend, fail]) expect(await call("b")).toMatchObject(conflict("already-done"));
  });

  test("claims and results outlast a restart", async () => {
    const data = place();
    const first = await runLedger(data);
    await first.claim("a");
    await first.complete("a", { result: [1] });
    await first.claim("a", { key: "open" });
    await first.service.stop();

    const { claim } = await runLedger(data);
    expect([await claim("b"), await claim("b", { key: "open" })]).toEqual([answer("done", [1]), answer("in-progress")]);
  });
});
