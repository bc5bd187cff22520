import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DiskFolder } from "../../../../src/integrations/folder/source.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { filesIn } from "./inbox.ts";

vi.mock("node:fs/promises", { spy: true });

const OTHER_DISK = "/dev/shm";
const HOLD = "mv inbox/a.pdf inbox/.onceflow-t0";

test.each([
  ["before it began", "true", { "done/a.pdf": "old" }],
  ["with the file set aside", HOLD, { "done/a.pdf": "old" }],
  ["after the move", "mkdir done; mv inbox/a.pdf done", { "done/a.pdf": "old" }],
  [
    "before a new file took the name",
    `${HOLD}; printf new > inbox/a.pdf`,
    { "done/a.pdf": "old", "inbox/a.pdf": "new" },
  ],
  [
    "with a part copied to another disk, of a file that has changed since",
    `${HOLD}; printf newer > inbox/.onceflow-t0; mkdir done; printf o > done/.onceflow-t0`,
    { "inbox/a.pdf": "newer" },
  ],
  ["with another version set aside", `printf newer > inbox/a.pdf; ${HOLD}`, { "inbox/a.pdf": "newer" }],
  [
    "with another version set aside, whose name is then taken",
    `printf newer > inbox/a.pdf; ${HOLD}; printf newest > inbox/a.pdf`,
    { "inbox/a (t0).pdf": "newer", "inbox/a.pdf": "newest" },
  ],
])("a move that was cut short %s is finished, and loses no version", async (_, leftByCrash, expected) => {
  const folder = temporaryFolder();
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd: folder });
  sh("mkdir inbox; printf old > inbox/a.pdf");
  const diskFolder = new DiskFolder(join(folder, "inbox"), folder);
  const entry = await diskFolder.stat("a.pdf");
  sh(leftByCrash);

  await diskFolder.dispose({ entry, moveTo: "done", token: "t0" });
  const contents = filesIn(folder).map((path) => [path, readFileSync(join(folder, path), "utf8")]);
  expect(Object.fromEntries(contents)).toEqual(expected);
});

// Only Linux has a second file system at a known path.
test.runIf(existsSync(OTHER_DISK)).each(["before", "after"])(
  "a move across disks that is cut short just %s the original is removed leaves one copy",
  async (when) => {
    const [inbox, done] = [temporaryFolder(), mkdtempSync(join(OTHER_DISK, "onceflow-"))];
    onTestFinished(() => rmSync(done, { recursive: true }));
    writeFileSync(join(inbox, "a.pdf"), "old");
    const diskFolder = new DiskFolder(inbox, inbox);
    const disposal = { entry: await diskFolder.stat("a.pdf"), moveTo: done, token: "t0" };
    vi.mocked(unlink).mockImplementationOnce(async (path) => {
      if (when === "after") rmSync(path);
      throw new Error("The power is gone.");
    });
    await expect(diskFolder.dispose(disposal)).rejects.toThrow();

    expect(await diskFolder.dispose(disposal)).toBe("disposed");
    expect([filesIn(inbox), filesIn(done), readFileSync(join(done, "a.pdf"), "utf8")]).toEqual([[], ["a.pdf"], "old"]);
  },
);
