import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runs, startFlow } from "../../stand-ins/cloud-flow.ts";
import { databases } from "../../support/stores.ts";
import { PUBLIC_URL, runScene } from "./fixture.ts";

const guide = readFileSync("docs/guides/erp.md", "utf8");
const [, configuration] = /^```yaml\n(.*?)^```/ms.exec(guide);
const [succeeded, failed] = guide.match(/\{ "status".*/g);

const INVOICE = { eventType: "invoice.approved", entityId: "4711" };
const LOOKUP_AFTER_MS = 600_000;
const referenceOf = (run) => run.headers["idempotency-key"];

describe.each(databases)("the ERP guide's route, on $name", (database) => {
  /** Announces the invoice twice. `posts` says whether the posting flow's run gets as far as the ERP. */
  async function announce({ reply, posts }) {
    const documents = [];
    const posting = await startFlow({
      run(run) {
        if (posts) documents.push(referenceOf(run));
        return reply();
      },
    });
    const lookup = await startFlow({ run: (run) => ({ status: documents.includes(referenceOf(run)) ? 200 : 404 }) });
    const env = { CRM_SECRET: "of-the-crm", ERP_FLOW_URL: posting.url, ERP_LOOKUP_URL: lookup.url, PUBLIC_URL };
    const scene = await runScene(configuration, { env, ...database.place() });
    for (const eventId of ["a", "b"]) {
      await scene.send("crm", { ...INVOICE, eventId }, { authorization: "Bearer of-the-crm" });
    }
    await expect.poll(scene.job).toMatchObject({ state: "waiting" });
    return { ...scene, posting, lookup };
  }

  test.each([
    [succeeded, { state: "completed", history: [{ excerpt: expect.stringContaining("Document") }] }],
    [failed, { state: "dead-lettered", reason: "rejected" }],
  ])("ends the one job as the flow reports: %s", async (report, ending) => {
    const { posting, lookup, callBack, job, jobs } = await announce({ reply: runs.withoutResponse, posts: true });
    await callBack(posting.runs[0], report);

    expect(await job()).toMatchObject(ending);
    expect(await jobs()).toHaveLength(1);
    expect(lookup.calls).toEqual([]);
  });

  test("lets a callback settle a call in doubt before the lookup is due", async () => {
    const { posting, lookup, callBack, job } = await announce({ reply: runs.tooSlow, posts: true });
    await callBack(posting.runs[0], succeeded);

    expect(await job()).toMatchObject({ state: "completed" });
    expect(lookup.calls).toEqual([]);
  });

  test("completes a call in doubt whose document is found", async () => {
    const { posting, clock, job } = await announce({ reply: runs.tooSlow, posts: true });
    clock.advance(LOOKUP_AFTER_MS);

    await expect.poll(job).toMatchObject({ state: "completed", runId: posting.runs[0].id });
    expect(posting.runs).toHaveLength(1);
  });

  test("posts again, under the same key, if no document is found", async () => {
    const { posting, clock, inTime } = await announce({ reply: runs.failingBeforeResponse, posts: false });
    clock.advance(LOOKUP_AFTER_MS);

    await inTime(() => posting.runs).toHaveLength(2);
    expect(referenceOf(posting.runs[1])).toBe(referenceOf(posting.runs[0]));
  });

  test("leaves an unclear answer to a person", async () => {
    const { posting, lookup, clock, job } = await announce({ reply: runs.tooSlow, posts: false });
    lookup.run = runs.withoutResponse;
    clock.advance(LOOKUP_AFTER_MS);

    await expect.poll(job).toMatchObject({ state: "dead-lettered", reason: "outcome-unknown" });
    expect(posting.runs).toHaveLength(1);
  });

  test("waits for a lookup flow that is switched off", async () => {
    const { posting, lookup, clock, job, inTime } = await announce({ reply: runs.tooSlow, posts: true });
    lookup.state = "Disabled";
    clock.advance(LOOKUP_AFTER_MS);
    await inTime(() => lookup.calls.length).toBeGreaterThanOrEqual(2);
    lookup.state = "Enabled";

    await inTime(job).toMatchObject({ state: "completed" });
    expect(posting.runs).toHaveLength(1);
  });
});
