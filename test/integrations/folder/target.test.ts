import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { link } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { aDelivery } from "../http/http.ts";
import { withInbox } from "../shared/files/delivery/set-up.ts";
import { filesIn } from "../shared/files/inbox.ts";
import { aFileTarget, deliverFile, fileTargetTests } from "../shared/files/target-contract.ts";

// No test can mount a share, so `link` is mocked to fail as it does on a share.
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, link: vi.fn(real.link) };
});

const BYTES = Buffer.from("the bytes");

function aFolder() {
  const above = temporaryFolder();
  const path = join(above, "out");
  mkdirSync(path);
  return {
    path,
    settings: { type: "folder", path },
    names: () => filesIn(above).map((name) => (name.startsWith("out/") ? name.slice(4) : `../${name}`)),
    bytes: (name) => readFileSync(join(path, name)),
  };
}

describe("with hard links", () => fileTargetTests(aFolder));

describe("without hard links", () => {
  beforeEach(() => {
    link.mockRejectedValue(Object.assign(new Error("No links."), { code: "ENOTSUP" }));
    return () => link.mockReset();
  });
  fileTargetTests(aFolder);
});

test("a file goes from a folder source to a folder target, under its own path", async () => {
  const { settings, names, bytes } = aFolder();
  const service = await withInbox({ out: { target: settings } });
  await service.drop("a.pdf", BYTES);
  await service.idle();
  expect([names(), bytes("a.pdf")]).toEqual([["a.pdf"], BYTES]);
});

test("a repeat finds its own file, also once the name that it wanted is free", async () => {
  const { settings, names, path } = aFolder();
  await deliverFile(settings, Buffer.from("another"));
  const { excerpt } = await deliverFile(settings, BYTES);
  expect(excerpt).toMatch(/^in\/a \(\w{12}\).pdf$/);
  rmSync(join(path, "in/a.pdf"));
  await deliverFile(settings, BYTES);
  expect(names()).toEqual([excerpt]);
});

test("an attempt that hangs ends at the timeout, and the next removes what it left", async () => {
  const { settings, names, path } = aFolder();
  const clock = new VirtualClock();
  let resume;
  async function* read() {
    yield BYTES;
    await new Promise((resolve) => {
      resume = resolve;
    });
  }
  const hanging = deliverFile(settings, BYTES, { read, clock });
  await expect.poll(() => resume).toBeDefined();
  clock.advance(30_000);
  expect(await hanging).toMatchObject({ kind: "transient", detail: expect.stringContaining("timeout of 30s") });
  expect(names()).toEqual([expect.stringMatching(/^in\/\.onceflow-/)]);

  await deliverFile(settings, BYTES);
  expect(readdirSync(join(path, "in"))).toEqual(["a.pdf"]);
  resume();
});

test.each([
  ["EIO", { state: "dead-lettered", reason: "outcome-unknown" }],
  ["ENOSPC", { state: "queued" }],
])("a file whose appearing fails with %s is written again only if it surely did not appear", async (code, fate) => {
  const service = await runService(oneRoute({}, { target: { ...aFolder().settings, url: undefined } }));
  link.mockRejectedValueOnce(Object.assign(new Error("It failed."), { code, errno: -1 }));
  await service.send("in", {});
  await expect.poll(service.jobs).toMatchObject([{ ...fate, attempts: 1 }]);
});

test("nothing is written through a link", async () => {
  const { settings, path } = aFolder();
  const outside = temporaryFolder();
  writeFileSync(join(outside, "a.pdf"), "theirs");
  symlinkSync(outside, join(path, "in"));
  symlinkSync(join(outside, "a.pdf"), join(path, "b.pdf"));
  const overwriting = { ...settings, ifExists: "overwrite" };
  expect(await deliverFile(overwriting, BYTES)).toMatchObject({
    kind: "invalid",
    detail: expect.stringContaining("links"),
  });
  expect(await deliverFile(overwriting, BYTES, { path: "b.pdf" })).toMatchObject({ kind: "done" });
  expect([filesIn(outside), readFileSync(join(outside, "a.pdf"), "utf8")]).toEqual([["a.pdf"], "theirs"]);
});

test("a missing folder is an outage, and is not made", async () => {
  const path = join(temporaryFolder(), "share");
  const outcome = await aFileTarget({ type: "folder", path }).deliver(aDelivery());
  expect(outcome).toMatchObject({ kind: "transient", trouble: "unreachable", detail: expect.stringContaining(path) });
  expect(existsSync(path)).toBe(false);
});

test.each([
  ["@{guid()}.json", /would make a second file/],
  ["@{formatDateTime(utcNow(), 'yyyy')}/a.json", /would make a second file/],
  ["../@{triggerBody()?['id']}", /has . or .. as a part/],
])("the name %s is refused in the configuration", (name, message) => {
  expect(() => aFileTarget({ ...aFolder().settings, name })).toThrow(message);
});
