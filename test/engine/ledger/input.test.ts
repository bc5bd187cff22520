import { randomInt } from "node:crypto";
import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { answer, NAME, runLedger } from "./set-up.ts";

const saying = (text) => expect.stringContaining(text);

describe.each(databases)("what the ledger keeps on $name", ({ place }) => {
  test("a result comes back with every digit and character", async () => {
    const { service, claim } = await runLedger(place());
    const result = '{"id":3544790567247868102,"rate":1.0,"text":"\\u0000\\ud800","__proto__":[null]}';
    await claim("a");
    const replies = [
      await service.api("/ledger/complete", `{"scope":"welcome","key":"lead-9","owner":"a","result":${result}}`),
      await service.api("/ledger/claim", { ...NAME, owner: "b" }),
      await service.api(`/ledger/effect?${new URLSearchParams(NAME)}`),
    ];
    for (const { text } of replies) expect(text).toContain(`"result":${result}`);
  });

  test("a number names the same effect as its digits, however many they are", async () => {
    const { service, claim } = await runLedger(place());
    for (const digits of ["17", "9007199254740992", "9007199254740993"]) {
      const { body } = await service.api("/ledger/claim", `{"scope":"welcome","key":${digits},"owner":1}`);
      expect([body, await claim("b", { key: digits })]).toEqual([answer("claimed"), answer("in-progress")]);
    }
  });

  test("the longest names fit, in the widest characters", async () => {
    const { claim, show } = await runLedger(place());
    const wide = (length) => String.fromCharCode(...Array.from({ length }, () => randomInt(0x4e00, 0x9fff)));
    const name = { scope: wide(100), key: wide(500) };
    expect(await claim(wide(200), name)).toEqual(answer("claimed"));
    expect(await show(name)).toMatchObject(name);
  });
});

test.each([
  ["claim", "no key", { key: undefined }, "lacks key"],
  ["claim", "a null key", { key: null }, "key: "],
  ["claim", "an empty key", { key: "" }, "key is empty"],
  ["claim", "an object as its key", { key: { id: 1 } }, "key: "],
  ["claim", "a NUL", { key: "a\0b" }, "NUL"],
  ["claim", "half a character", { key: "\ud800" }, "Unicode"],
  ["claim", "a long scope", { scope: "s".repeat(101) }, "100"],
  ["claim", "a long key", { key: "k".repeat(501) }, "500"],
  ["claim", "a long owner", { owner: "o".repeat(201) }, "200"],
  ["claim", "a ttl with no unit", { ttl: 15 }, "not a duration"],
  ["claim", "a long ttl", { ttl: "31d" }, "30d"],
  ["claim", "a misspelt field", { tll: "1h" }, "tll"],
  ["settle", "no reason", { status: "done" }, "lacks reason"],
  ["settle", "a result for a failure", { status: "failed", reason: "Why", result: 1 }, "result: "],
])("%s with %s is refused with the cause", async (verb, _what, fields, cause) => {
  const { service } = await runLedger();
  const { body } = await service.api(`/ledger/${verb}`, { ...NAME, owner: "a", ...fields });
  expect(body).toMatchObject({ status: 400, detail: saying(cause) });
  expect(await service.list("/ledger")).toEqual([]);
});

test("a result past the limit is refused, and the claim can still be completed", async () => {
  const { claim, complete } = await runLedger();
  const largest = "x".repeat(256 * 1024 - '""'.length);
  await claim("a");
  expect(await complete("a", { result: `${largest}x` })).toMatchObject({ status: 413, detail: saying("256KB") });
  expect(await complete("a", { result: largest })).toEqual(answer("done", largest));
});

test("an effect that was never claimed is not found", async () => {
  expect(await (await runLedger()).show()).toMatchObject({ status: 404, code: "not-found" });
});
