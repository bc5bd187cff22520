import { describe, expect, inject, test } from "vitest";
import { KEYS, rowsOf, startApi } from "../stand-ins/polled-api.ts";
import { runService } from "../support/service.ts";
import { carryOut, follow, press, textOf, useBrowser } from "./browser.ts";

describe.skipIf(!inject("programs").chromium)("in a browser", () => {
  const open = useBrowser();

  test("a first listing is answered on its source's page, which the concern leads to", async () => {
    const api = await startApi(rowsOf(150));
    const routes = { out: { source: "orders", target: { type: "pull" } } };
    const service = await runService({ sources: { orders: { ...KEYS, url: api.url } }, routes });
    const page = await open(service, "/");
    await follow(page.getByRole("listitem").filter({ hasText: "150 items" }), "Source");
    await press(page, "Deliver");
    await carryOut(page, "Deliver 150 items", "They are open orders");

    await textOf(page.getByRole("main")).not.toContain("150 items");
    await expect.poll(() => service.jobs()).toHaveLength(150);
  });
});
