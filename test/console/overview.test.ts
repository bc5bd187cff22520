import { describe, expect, inject, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { oneRoute, runService } from "../support/service.ts";
import { follow, textOf, useBrowser } from "./browser.ts";

describe.skipIf(!inject("programs").chromium)("the way from the overview to the remedy", () => {
  const open = useBrowser();

  test("a conflict's line leads to its dead letters alone, and from there to the earlier event", async () => {
    const service = await runService(oneRoute(await startSink(() => 400)));
    await service.send("in", { eventId: "meeting", entityId: "first" });
    await service.send("in", { eventId: "meeting", entityId: "second" });
    await service.idle();
    const page = await open(service, "/");
    await follow(page.getByRole("listitem").filter({ hasText: "conflict" }), "Review");
    await expect.poll(() => page.url()).toContain("reason=conflict");
    await follow(page, "second");
    await follow(page, "See the earlier event");
    await textOf(page.getByRole("heading", { level: 1 })).toBe("first");
  });

  test("a source that refuses its sender is marked on the map, and counted on a phone's every page", async () => {
    const auth = { type: "token", secrets: ["a secret that the sender lacks"] };
    const service = await runService(oneRoute(await startSink(), {}, { auth }));
    await service.send("in", {});
    await expect.poll(async () => (await service.api("/overview")).body.concerns).toHaveLength(2);
    const page = await open(service, "/events", { viewport: { width: 390, height: 800 } });
    await follow(page, "Needs attention: 2");
    await textOf(page.getByRole("list", { name: "Sources" })).toContain("Needs attention");
  });
});
