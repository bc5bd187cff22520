import { readFileSync } from "node:fs";
import { DOMParser } from "@xmldom/xmldom";
import { expect, test } from "vitest";
import { aFile, compose, INVOICES, post, runFile } from "./command.ts";

const FILES = { out: { html: "run.html", junit: "run.xml" } };

test("the tree gives each action's status, time and error", async () => {
  const mocks = "actions: { Post_invoice: { statusCode: 503 } }";
  const { stdout } = await runFile(INVOICES, { format: "terminal", body: { total: 500 }, mocks });
  expect(stdout.split("\n").slice(0, 6)).toEqual([
    "Invoices: Failed after 20 s of simulated time",
    "├─ ✗ Is_large         Failed        20 s",
    "│  ├─ ✗ Post_invoice  Failed        20 s  3 calls",
    "│  │    ServiceUnavailable: The answer had the status 503.",
    "│  └─ · Small         Skipped",
    "└─ · Answer           Skipped",
  ]);
});

test("JUnit has a test for each case, and names stay text there and in the page", async () => {
  const name = '<img src="x"> & \u001b';
  const mocks = JSON.stringify({ cases: { good: {}, [name]: { expect: { status: "Failed" } } } });
  const { code, path } = await runFile(aFile({ [name]: compose(name) }), { mocks, ...FILES });
  const xml = new DOMParser().parseFromString(readFileSync(path("run.xml"), "utf8"), "text/xml");
  const cases = Array.from(xml.getElementsByTagName("testcase"), (one) => [
    one.getAttribute("name"),
    one.getElementsByTagName("failure")[0]?.getAttribute("message"),
  ]);
  expect(code).toBe(1);
  expect(cases).toEqual([
    ["good", undefined],
    ['<img src="x"> & \\u001b', 'status: expected "Failed", but found "Succeeded".'],
  ]);
  const page = readFileSync(path("run.html"), "utf8");
  expect(page).toContain("1 of 2 cases passed");
  expect(page).not.toContain("<img");
});

test.each(["json", "terminal"])("secure data is in no report, even where it is expected (%s)", async (format) => {
  const secure = { runtimeConfiguration: { secureData: { properties: ["inputs", "outputs"] } } };
  const flow = aFile({ Fetch: post(undefined, secure), Echo: compose("@body('Fetch')") });
  const mocks = `actions: { Fetch: { body: pin-90210 } }
expect: { actions: { Fetch: { outputs: { body: pin-90210 } } } }`;
  const { stdout, stderr, path } = await runFile(flow, { mocks, format, ...FILES });
  const all = [stdout, stderr, readFileSync(path("run.html")), readFileSync(path("run.xml"))].join();
  expect(stdout).toContain("it is concealed, so it cannot be compared");
  expect(all).not.toContain("pin-90210");
});
