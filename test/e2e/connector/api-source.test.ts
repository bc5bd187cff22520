import { describe, expect, test } from "vitest";
import { onceflow } from "../../cli/run.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { awaitingSubscriber } from "./set-up.ts";

describe.each(databases)("on $name", (database) => {
  const start = (settings) => awaitingSubscriber(settings, database.place());

  test("64-bit numbers keep their digits from the sender to the flow", async () => {
    const { api, subscribe, flow } = await start();
    const body = '{"id":9223372036854775807,"price":1.10}';
    await subscribe();
    await api("/send", `{"source":"in","eventId":9007199254740993,"subject":9007199254740995,"body":${body}}`);

    await expect.poll(() => flow.calls).toHaveLength(1);
    expect(flow.calls[0].text).toContain(`"body":${body}`);
    expect(JSON.parse(flow.calls[0].text)).toMatchObject({ eventId: "9007199254740993", subject: "9007199254740995" });
  });

  test("an event that is sent many times at once makes one job, and events without an id make one each", async () => {
    const { state, jobs } = await start();
    const replies = await Promise.all(Array.from({ length: 5 }, () => state({ eventId: "once" })));
    expect(replies.filter(({ body }) => !body.duplicate)).toHaveLength(1);
    await state({ eventId: "" });
    await state({ eventId: "" });
    expect(await jobs()).toHaveLength(3);
  });

  test("the route's gates see the stated fields and the body", async () => {
    const { state, jobs } = await start({ route: { ignoreActors: ["robot"], when: "@triggerBody()?['paid']" } });
    await state({ eventId: "echo", actor: "robot", body: { paid: true } });
    await state({ eventId: "unpaid", body: { paid: false } });
    await state({ actor: "ann", body: { paid: true, eventId: "from-the-body" } });
    expect(await jobs()).toMatchObject([{ eventId: "from-the-body" }]);
  });
});

test("the command line sends to an api source, with exact numbers", async () => {
  const configuration = {
    sources: { in: { type: "api" } },
    routes: { out: { source: "in", target: { type: "pull" } } },
  };
  const cwd = temporaryFolder();
  const { url, api } = await runService(configuration, { folder: cwd });
  const options = { cwd, env: { ONCEFLOW_TOKEN: ADMIN_TOKEN }, input: "9223372036854775807" };
  const send = async () => (await onceflow(["send", "in", "-", "--id", "a", "--url", url], options)).stdout;

  expect([await send(), await send()]).toEqual([/accepted/, /duplicate/].map((text) => expect.stringMatching(text)));
  expect((await api("/pull/receive", { route: "out" })).text).toContain('"body":9223372036854775807');
});

test("a webhook source takes nothing from the API, and an api source has no hook", async () => {
  const { state, send, list } = await awaitingSubscriber();
  expect(await state({ source: "hook" })).toMatchObject({ status: 404, body: { code: "unknown-source" } });
  expect((await send("in", {})).status).toBe(404);
  expect(await list("/events")).toEqual([]);
});

test.each([
  ["a misspelt field", { eventID: "1" }],
  ["an object for an id", { eventId: {} }],
  ["a subject that is too long", { subject: "x".repeat(10_000) }],
])("an event with %s is refused", async (_, fields) => {
  const { state, list } = await awaitingSubscriber();
  expect((await state(fields)).status).toBe(400);
  expect(await list("/events")).toEqual([]);
});
