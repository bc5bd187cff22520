import { expect, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { scrape } from "../../operations/metrics/scrape.ts";
import { onceflow } from "../../operations/upkeep/support.ts";
import { PUBLIC_URL, startGraph } from "../../stand-ins/microsoft-365/graph-server.ts";
import { serveMailbox, USER } from "../../stand-ins/microsoft-365/mailbox-server.ts";
import { runService } from "../../support/service.ts";
import { diagnose } from "./run.ts";

async function aMailbox(permissions) {
  const graph = await startGraph(systemClock, { permissions });
  serveMailbox(graph);
  return { graph, mail: { type: "mailbox", user: USER, ...graph.settings } };
}

test("a source's own probe is run with no store, and only reads", async () => {
  const [granted, refused] = [await aMailbox(["Mail.Read"]), await aMailbox([])];
  const report = await diagnose({ sources: { granted: granted.mail, refused: refused.mail } });
  expect(report["source granted"]).toMatch(/^ok: /);
  expect(report["source refused"]).toMatch(/^failed: .*Mail\.Read/);
  expect([...new Set(granted.graph.calls.map(({ method }) => method))]).toEqual(["GET"]);
});

test("a subscription's end and its last notice reach the API, the metrics and the command line", async () => {
  const { graph, mail } = await aMailbox(["Mail.Read"]);
  const sources = { mail, lost: { type: "folder", path: "unmounted" } };
  graph.fail(/POST .subscriptions/, (proceed) =>
    starting.then(({ url }) => graph.tunnels.set(PUBLIC_URL, url)).then(proceed),
  );
  const starting = runService({ sources, routes: {}, publicUrl: PUBLIC_URL });
  const service = await starting;
  const watchOf = async () => (await service.api("/overview")).body.sources.find(({ name }) => name === "mail").watch;
  await expect.poll(watchOf).toMatchObject({ expiresAt: expect.any(String), noticedAt: null });
  await graph.notify(/./, "created");
  await expect.poll(watchOf).toMatchObject({ noticedAt: expect.any(String) });

  const { expiresAt, noticedAt } = await watchOf();
  const { samples } = await scrape(service);
  expect(samples).toMatchObject({
    "onceflow_source_expiry_timestamp_seconds source=mail": Date.parse(expiresAt) / 1_000,
    "onceflow_source_notice_timestamp_seconds source=mail": Date.parse(noticedAt) / 1_000,
  });
  expect(samples).not.toHaveProperty(["onceflow_source_expiry_timestamp_seconds source=lost"]);
  const { stdout } = await onceflow(["sources"], service);
  expect(stdout).toContain(`${noticedAt}  ${expiresAt}`);
  expect(stdout).toMatch(/^lost +folder +not watched[ -]*$/m);
});
