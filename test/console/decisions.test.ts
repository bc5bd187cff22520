import { describe, expect, inject, test } from "vitest";
import { VirtualClock } from "../../src/core/virtual-clock.ts";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute, runService } from "../support/service.ts";
import { carryOut, follow, press, textOf, useBrowser } from "./browser.ts";

/** Every call fails with `status`. */
async function failingWith(status, options) {
  const sink = await startSink(() => status);
  const service = await runService(oneRoute(sink, { key: "@triggerBody()['entityId']" }), options);
  async function arrive(...subjects) {
    for (const entityId of subjects) await service.send("in", { entityId });
    await service.idle();
  }
  return { sink, service, arrive };
}

async function submit(page, verb) {
  await page
    .getByLabel(/^Reason/)
    .last()
    .fill("I looked");
  await press(page.getByRole("dialog"), verb);
}

describe.skipIf(!inject("programs").chromium)("decisions in the console", () => {
  const open = useBrowser();

  test("a discard takes the dead letters that were on the screen, and none that came since", async () => {
    const { service, arrive } = await failingWith(422);
    await arrive("a", "b", "c");
    const page = await open(service, "/dead-letters");
    await press(page, "Select all 3 that match");
    await arrive("d");
    await press(page, "Discard");
    await textOf(page.getByRole("dialog")).toContain("3 dead letters will be discarded.");
    await arrive("e");
    await page.getByLabel("Only the oldest").fill("9");
    await carryOut(page, "Discard", "Test data");
    expect(await service.list("/dead-letters")).toMatchObject([{ subject: "d" }, { subject: "e" }]);
  });

  test("a discard frees its key, unless the operator blocks it", async () => {
    const { sink, service, arrive } = await failingWith(422);
    await arrive("freed", "blocked");
    const page = await open(service, "/dead-letters");
    for (const subject of ["freed", "blocked"]) {
      await page.getByLabel(`Select ${subject}`).check();
      await press(page, "Discard");
      await page.getByLabel("Block its key").setChecked(subject === "blocked");
      await carryOut(page, "Discard", "Wrong");
      await page.getByLabel(`Select ${subject}`).waitFor({ state: "detached" });
    }
    await arrive("freed", "blocked");
    expect(sink.calls.slice(2).map(({ text }) => text)).toEqual(['{"entityId":"freed"}']);
  });

  test("of two open dialogs, one sends a job in doubt again, and the other says who did", async () => {
    const { sink, service, arrive } = await failingWith(504);
    await arrive("a");
    const pages = [await open(service, "/events/1"), await open(service, "/events/1")];
    for (const page of pages) {
      await press(page, "Decide what happened");
      await page.getByLabel("The work is not there").check();
    }
    const [first, second] = pages;
    await carryOut(first, "Reprocess", "Not in the ERP");
    await service.idle();
    // The page behind the dialog now shows the new job, which is in doubt too.
    await expect.poll(() => second.getByRole("main").innerText(), { timeout: 30_000 }).toContain("Not in the ERP");

    await submit(second, "Reprocess");
    await textOf(second.getByRole("dialog")).toContain("Nothing was changed. It was reprocessed by admin");
    expect(sink.calls).toHaveLength(2);
  });

  test("an effect in doubt is counted in the menu and found by its key, and is not freed if its claim is extended meanwhile", async () => {
    const clock = new VirtualClock(Date.now());
    const { service } = await failingWith(200, { clock });
    const claim = { scope: "mail", key: "lead-9", owner: "run-1", ttl: "1s" };
    await service.api("/ledger/claim", claim);
    clock.advance(1_000);
    const page = await open(service, "/search?q=lead-9");
    await textOf(page.getByRole("navigation", { name: "Sections" })).toMatch(/Ledger\s*1/);
    await follow(page.getByRole("region", { name: "In the ledger" }), "lead-9");
    await press(page, "Settle");
    await page.getByLabel("It did not take place").check();

    await service.api("/ledger/extend", claim);
    await submit(page, "Settle");
    await textOf(page.getByRole("dialog")).toContain("It was extended by admin");
    expect(await service.list("/ledger")).toMatchObject([{ status: "in-progress" }]);
  });

  test("the last admin token is revoked only by someone who says that they mean it", async () => {
    const { service } = await failingWith(200);
    const page = await open(service, "/tokens");
    await press(page, "Revoke");
    await submit(page, "Revoke");
    expect((await service.api("/tokens")).status).toBe(200);
    await page.getByLabel("This is the last admin token").check();
    await submit(page, "Revoke");
    await expect.poll(async () => (await service.api("/tokens")).status).toBe(401);
  });
});
