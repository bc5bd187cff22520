import { expect, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute, runService } from "../support/service.ts";

const run = async (options) => runService(oneRoute(await startSink()), options);

test("the OpenAPI document describes times as they are sent", async () => {
  const { body: document } = await (await run()).call("GET", "/api/v1/openapi.json");
  const jobs = document.paths["/api/v1/jobs"].get.responses[200].content["application/json"].schema;
  expect(jobs.properties.items.items.properties.createdAt).toMatchObject({ type: "string", format: "date-time" });
});

test("an admin token is made once, lasts, and is replaced by one that is given", async () => {
  const first = await run({ adminToken: undefined });
  const { folder, newAdminToken } = first;
  const statusWith = async (service, token) =>
    (await service.api("/jobs", undefined, { authorization: `Bearer ${token}` })).status;
  await first.stop();
  expect(JSON.stringify(first.logs)).not.toContain(newAdminToken);

  const second = await run({ adminToken: undefined, folder });
  expect([second.newAdminToken, await statusWith(second, newAdminToken)]).toEqual([undefined, 200]);
  await second.stop();

  const third = await run({ adminToken: "new", folder });
  expect([await statusWith(third, newAdminToken), await statusWith(third, "new")]).toEqual([401, 200]);
});

test("lists are oldest first unless asked otherwise, and end with next: null", async () => {
  const service = await run();
  for (const eventId of ["a", "b", "c"]) await service.send("in", { eventId });
  const first = (await service.api("/events?limit=2")).body;
  expect(first.items.map((event) => event.eventId)).toEqual(["a", "b"]);
  expect((await service.api(`/events?limit=2&after=${first.next}`)).body).toMatchObject({
    items: [{ eventId: "c" }],
    next: null,
  });
  expect((await service.jobs({ order: "desc", limit: 1 })).map((job) => job.eventId)).toEqual(["c", "b", "a"]);
});

test("a filter that is left blank is no filter", async () => {
  const service = await run();
  await service.send("in", {});
  expect((await service.api("/jobs?route=&state=&limit=")).body.items).toHaveLength(1);
});

test.each([
  ["/jobs?state=done", 400, "state"],
  ["/jobs?rout=out", 400, "rout"],
  ["/jobs?key=%00", 400, "key"],
  ["/jobs/x", 400, "id"],
  ["/jobs/99", 404, "job 99"],
  ["/events/99/body", 404, "event 99"],
  ["/audit/99/jobs", 404, "audit entry 99"],
])("GET %s is answered with a problem that names the cause", async (path, status, cause) => {
  expect((await (await run()).api(path)).body).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

test("a stored page is downloaded, never shown", async () => {
  const service = await run();
  await service.send("in", "<script>alert(1)</script>", { "content-type": "text/html" });
  expect((await service.api("/events/1/body")).headers).toMatchObject({
    "content-disposition": "attachment",
    "content-security-policy": "sandbox",
  });
});
