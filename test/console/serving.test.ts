import { describe, expect, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute, runService } from "../support/service.ts";
import { databases } from "../support/stores.ts";

test("the console's paths and files are served without a sign-in, and no others are", async () => {
  const { call } = await runService(oneRoute(await startSink()));
  const page = await call("GET", "/");
  expect(page.headers["content-security-policy"]).toContain("default-src 'self'");
  for (const path of ["/alerts", "/routes/out", "/dead-letters?route=out&reason=loop", "/events/1", "/search?q=a"]) {
    expect(await call("GET", path), path).toMatchObject({ status: 200, text: page.text });
  }

  const files = page.text.match(/(?<=(?:src|href)=")[^"]+/g);
  expect(files).toHaveLength(3);
  for (const file of files) expect((await call("GET", file)).headers["cache-control"], file).toContain("immutable");

  for (const path of ["/helthz", "/api/v1/nothing", "/assets/none.js", "/assets/..%2Findex.html"]) {
    expect((await call("GET", path)).body, path).toMatchObject({ status: 404, code: "not-found" });
  }
});

describe.each(databases)("on $name", (database) => {
  test("an audit entry counts the jobs that its reprocessing made, by state", async () => {
    const sink = await startSink(() => 422);
    const service = await runService(oneRoute(sink), database.place());
    for (const entityId of ["good", "fine", "bad"]) await service.send("in", { entityId });
    await service.idle();
    sink.answer = ({ text }) => (text.includes("bad") ? 422 : 200);
    const { auditId } = (await service.api("/dead-letters/reprocess", { filter: {}, reason: "Fixed" })).body;
    await service.idle();

    const { body } = await service.api(`/audit/${auditId}`);
    expect([body.reason, body.newJobs]).toEqual(["Fixed", { completed: 2, "dead-lettered": 1 }]);
    expect((await service.api(`/audit/${auditId + 1}`)).status).toBe(404);
  });
});
