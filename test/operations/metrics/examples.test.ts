import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { parse, stringify } from "yaml";
import { runScene } from "../../e2e/flow-calls/fixture.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute } from "../../support/service.ts";
import { scrape } from "./scrape.ts";

const read = (path) => readFileSync(path, "utf8");
const dashboard = JSON.parse(read("examples/monitoring/dashboard.json"));
const panelQueries = dashboard.panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr));
const ruleQueries = parse(read("examples/monitoring/rules.yml")).groups.flatMap(({ rules }) =>
  rules.map(({ expr }) => expr),
);

async function scrapeAfterOneJob() {
  const { sources, routes } = oneRoute(await startSink(), { budget: 10 });
  const inbox = { type: "folder", path: temporaryFolder() };
  const service = await runScene({
    sources: { ...sources, inbox },
    routes: { out: { ...routes.out, source: ["in", "inbox"] } },
  });
  await service.send("in", {});
  await service.idle();
  return scrape(service);
}

test("every metric and label value that the examples name exists, and the manual lists every metric", async () => {
  const { samples, text } = await scrapeAfterOneJob();
  const series = Object.keys(samples).map((key) => key.split(" "));
  const queries = [...panelQueries, ...ruleQueries, ...dashboard.templating.list.map(({ query }) => query)];
  const selectors = queries.join("\n").matchAll(/\b((?:onceflow|process|nodejs)_\w+)(?:\{(.*?)\})?/g);
  const named = Array.from(selectors).flatMap(([, name, matchers = ""]) => [
    [name],
    ...Array.from(matchers.matchAll(/\b(?!job)(\w+)[=!~]+"([^$"]+)"/g)).flatMap(([, label, values]) =>
      values.split("|").map((value) => [name, `${label}=${value}`]),
    ),
  ]);

  expect(named).toContainEqual(["onceflow_attempts_total", "outcome=unknown"]);
  expect(named.filter((parts) => !series.some((one) => parts.every((part) => one.includes(part))))).toEqual([]);
  const manual = read("docs/operations/monitoring.md");
  const families = Array.from(text.matchAll(/^# TYPE (\w+)/gm), ([, name]) => name);
  expect(families.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

describe.runIf(inject("programs").promtool)("promtool accepts", () => {
  function expectAccepted(args, input) {
    const { status, stdout, stderr } = spawnSync("promtool", args, { input, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
  }

  test("the metrics", async () => {
    const { text, headers } = await scrapeAfterOneJob();
    expect(headers["content-type"]).toContain("version=0.0.4");
    expectAccepted(["check", "metrics"], text);
  });

  test("the configuration and its rules", () => {
    const folder = temporaryFolder();
    cpSync("examples/monitoring", folder, { recursive: true });
    writeFileSync(join(folder, "onceflow.token"), "a token");
    expectAccepted(["check", "config", join(folder, "prometheus.yml")]);
  });

  test("that the rules fire when they should", () => {
    expectAccepted(["test", "rules", "test/operations/metrics/rules.test.yml"]);
  });

  test("the dashboard's queries", () => {
    const file = join(temporaryFolder(), "queries.yml");
    const rules = panelQueries.map((query, index) => ({
      record: `panel:${index}`,
      expr: query.replaceAll("$__rate_interval", "1m"),
    }));
    writeFileSync(file, stringify({ groups: [{ name: "dashboard", rules }] }));
    expectAccepted(["check", "rules", file]);
  });
});
