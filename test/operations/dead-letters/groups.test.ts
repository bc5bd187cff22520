import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { databases } from "../../support/stores.ts";
import { withScriptedTarget } from "../scripted-target.ts";

describe.each(databases)("on $name", (database) => {
  test("dead letters are grouped by cause, with their owner, age and review time", async () => {
    const { play, get, api, clock } = await withScriptedTarget(database.place(), { owner: "Finance", review: "4h" });
    await play({ status: 400 }, { status: 504 }, {});
    clock.advance(60_000);
    await play({ status: 404 });

    expect((await get("/dead-letters/groups")).items).toMatchObject([
      { route: "out", reason: "outcome-unknown", count: 1, remedy: expect.stringContaining("Look in the target") },
      {
        reason: "rejected",
        count: 2,
        owner: "Finance",
        details: ["The target answered 404 Not Found.", "The target answered 400 Bad Request."],
        oldestAt: "2026-01-01T00:00:00.000Z",
        newestAt: "2026-01-01T00:01:00.000Z",
        reviewBy: "2026-01-01T04:00:00.000Z",
      },
    ]);
    await api("/dead-letters/discard", { filter: {}, reason: "Not needed" });
    expect((await get("/dead-letters/groups")).items).toEqual([]);
  });

  test("formulas, quotes and control characters stay text in the export", async () => {
    const { play, api } = await withScriptedTarget(database.place());
    const cells = {
      "=1+1": `"'=1+1"`,
      "+1": `"'+1"`,
      "-1": `"'-1"`,
      "@SUM(A1)": `"'@SUM(A1)"`,
      'a";=1,é': '"a"";=1,é"',
      "a\r\n=1\t\u001b[2J": String.raw`"a\u000d\u000a=1\u0009\u001b[2J"`,
    };
    await play(...Object.keys(cells).map((entityId) => ({ entityId, status: 400 })), { status: 504 });

    const { text, headers } = await api("/dead-letters/export?reason=rejected");
    const [header, ...rows] = text.trimEnd().split("\r\n");
    expect(headers["content-type"]).toBe("text/csv; charset=utf-8");
    expect(header).toContain('"id","route","reason"');
    expect(rows).toEqual(Object.values(cells).map((cell) => expect.stringContaining(`"in",,${cell},`)));
    expect((await api("/dead-letters/export?route=other")).text).toBe(`${header}\r\n`);
  });
});

test("an export goes past one page, and starts with the mark that Excel needs", async () => {
  const { send, url } = await withScriptedTarget({}, { key: "@triggerBody()?['missing']" });
  const batch = Array.from({ length: 501 }, (_, id) => ({ specversion: "1.0", type: "t", id: `${id}` }));
  for (const source of ["a", "b"]) {
    const events = batch.map((event) => ({ ...event, source }));
    await send("in", events, { "content-type": "application/cloudevents-batch+json" });
  }
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const bytes = await (await fetch(`${url}/api/v1/dead-letters/export`, { headers })).arrayBuffer();

  const lines = Buffer.from(bytes).toString().split("\r\n").slice(0, -1);
  expect(lines[0]).toMatch(/^\ufeff"id"/);
  expect(lines.slice(1).map((line) => Number.parseInt(line, 10))).toEqual(
    Array.from({ length: 1_002 }, (_, n) => n + 1),
  );
});
