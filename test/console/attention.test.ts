import { describe, expect, inject, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { oneRoute, runService } from "../support/service.ts";
import { carryOut, follow, press, signInWith, textOf, useBrowser } from "./browser.ts";

async function withChannel(route) {
  const [sink, pager] = [await startSink(), await startSink()];
  return runService({ ...oneRoute(sink, route), alerts: { channels: { ops: { type: "webhook", url: pager.url } } } });
}

describe.skipIf(!inject("programs").chromium)("what the console says of trouble", () => {
  const open = useBrowser();

  test("a page whose server accepts requests and never answers says that it is out of date, and is not green", async () => {
    const page = await open(await withChannel(), "/", { token: null });
    await page.clock.install();
    await page.reload();
    await signInWith(page, ADMIN_TOKEN);
    const main = page.getByRole("main");
    await textOf(main).toMatch(/Nothing needs attention.*Running/s);
    const colourOfBadge = () => main.getByText("Running").evaluate((badge) => getComputedStyle(badge).color);
    const green = await colourOfBadge();

    await page.route("**/api/v1/**", () => {});
    await page.clock.runFor(20_000);
    await textOf(main).toMatch(/out of date.*does not answer/s);
    expect(await main.innerText()).not.toContain("Nothing needs attention");
    expect(await colourOfBadge()).not.toBe(green);

    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.clock.runFor(10_000);
    await textOf(main).toContain("Nothing needs attention");
  });

  test("an ordered route that met a bare 202 is misconfigured, and its target is not called down", async () => {
    const service = await runService(oneRoute(await startSink(() => 202), { ordered: true }));
    await service.send("in", { entityId: 1 });
    await expect.poll(async () => (await service.list("/routes"))[0].paused).toMatchObject({ awaitsMending: true });
    const main = (await open(service, "/routes/out")).getByRole("main");
    await textOf(main).toMatch(/Misconfigured.*Add callback: true/s);
    expect(await main.innerText()).not.toMatch(/target (is )?down/i);
  });

  test("the menu counts a pause, and Resume says that a spent budget keeps the route paused", async () => {
    const service = await withChannel({ budget: 1 });
    for (const entityId of [1, 2]) await service.send("in", { entityId });
    await expect.poll(async () => (await service.list("/routes"))[0].paused).not.toBeNull();
    const page = await open(service, "/");
    await textOf(page.getByRole("navigation", { name: "Sections" })).toMatch(/Alerts\s+1/);
    await follow(page, "Route");
    await press(page, "Resume");
    await carryOut(page, "Resume", "Urgent");
    await textOf(page.locator(".toast")).toContain("out stays paused, as the day's budget is used up.");
  });
});
