import { describe, expect, test } from "vitest";
import { databases } from "../support/stores.ts";
import { withScriptedTarget } from "./scripted-target.ts";

const MASK = { mask: ["iban", "payer/name"] };
const BODY =
  '{"status":400,"id":9007199254740993,"name":"Shop","Payer":{"Name":"hush-1"},"lines":[{"IBAN":"hush-2"},{"iban":null}]}';
const SHOWN = BODY.replace(/hush-\d/g, "(masked)");

describe.each(databases)("on $name", (database) => {
  test("the target gets a masked field, and an operator does not", async () => {
    const when = [
      "@equals(triggerBody()?['name'], triggerBody()?['name'])",
      "@equals(triggerBody()?['Payer']?['Name'], triggerBody()?['Payer']?['Name'])",
      "@contains(string(triggerBody()?['lines']), 'null')",
      "@not(empty(triggerBody()))",
      "@not(equals(triggerBody()?['id'], 0))",
    ];
    const { play, api, sink } = await withScriptedTarget(
      database.place(),
      { when, key: "@triggerBody()?['id']" },
      MASK,
    );
    await play(BODY);
    expect(sink.calls[0].text).toBe(BODY);

    const paths = ["/events/1", "/events/1/trace", "/jobs/1", "/dead-letters/groups", "/dead-letters/export"];
    const explained = await api("/explain", { seq: 1 });
    const evaluated = await api("/evaluate", { seq: 1, expression: "@triggerOutputs()" });
    for (const reply of [explained, evaluated, ...(await Promise.all(paths.map((path) => api(path))))]) {
      expect(reply).toMatchObject({ status: 200, text: expect.not.stringContaining("hush") });
    }
    expect(explained.body.routes[0].gates[4].comparisons[0].values[0].value).toBe("9007199254740993");
    expect(evaluated.text).toContain("Shop");
    for (const path of ["/events/1/body", "/jobs/1/body"]) {
      expect(await api(path)).toMatchObject({ text: SHOWN, headers: { "x-onceflow-masked": "true" } });
    }
  });

  test("only an admin can unmask, with a reason that is audited", async () => {
    const { play, api, list } = await withScriptedTarget(database.place(), {}, MASK);
    await play(BODY);
    const { token } = (await api("/tokens", { name: "duty", scopes: ["read", "operate"] })).body;

    const refused = await api("/jobs/1/body?unmask=Curious", undefined, { authorization: `Bearer ${token}` });
    expect(refused).toMatchObject({ status: 403, body: { detail: expect.stringContaining("scope admin") } });
    expect(await api("/events/1/body?unmask=%20")).toMatchObject({ status: 400 });
    expect(await api("/events/1/body?unmask=")).toMatchObject({ text: SHOWN });
    expect(await api("/events/1/body?unmask=Complaint")).toMatchObject({ text: BODY });
    expect((await list("/audit")).filter(({ action }) => action === "unmask")).toMatchObject([
      { actor: "admin", reason: "Complaint", selection: { event: "1" } },
    ]);
  });

  test("a correction keeps the values that were masked, and cannot move them into view", async () => {
    const { play, api, sink, idle } = await withScriptedTarget(database.place(), {}, MASK);
    await play(BODY);
    const correct = (body) => api("/dead-letters/reprocess", { filter: { ids: [1] }, reason: "Fixed", body });

    for (const moved of [SHOWN.replace('"Shop"', '"(masked)"'), SHOWN.replace(',{"iban":null}', "")]) {
      expect(await correct(moved)).toMatchObject({ status: 422, body: { code: "masked-value-moved" } });
    }
    expect(await correct(SHOWN.slice(0, -1))).toMatchObject({ status: 400 });
    expect(await correct(SHOWN.replace("400", "200"))).toMatchObject({ body: { count: 1 } });
    await idle();
    expect(sink.calls.map(({ text }) => text)).toEqual([BODY, BODY.replace("400", "200")]);
  });
});

test("a correction that may reorder a list is refused, as its items would swap their masked values", async () => {
  const { play, api } = await withScriptedTarget({}, {}, MASK);
  const linesOf = (numbers, iban) => numbers.map((n) => ({ n, iban: iban ?? `hush-${n}` }));
  await play({ status: 400, lines: linesOf([1, 2]) });
  const correct = (numbers) =>
    api("/dead-letters/reprocess", {
      filter: { ids: [1] },
      reason: "Fixed",
      body: { lines: linesOf(numbers, "(masked)") },
    });

  const [swapped, copied, swappedAndEdited] = [
    [2, 1],
    [2, 2],
    [20, 10],
  ];
  for (const numbers of [swapped, copied, swappedAndEdited]) {
    expect(await correct(numbers)).toMatchObject({ status: 422, body: { code: "masked-value-moved" } });
  }
  expect(await correct([1, 3])).toMatchObject({ body: { count: 1 } });
});

test("a body that is not JSON is masked whole", async () => {
  const { send, api } = await withScriptedTarget({}, {}, MASK);
  await send("in", "<iban>hush</iban>", { "content-type": "application/xml" });
  expect(await api("/events/1/body")).toMatchObject({ text: '"(masked)"' });
});
