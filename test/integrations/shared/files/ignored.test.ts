import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../../src/core/virtual-clock.ts";
import { onceflow } from "../../../operations/upkeep/support.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { runService } from "../../../support/service.ts";
import { databases } from "../../../support/stores.ts";
import { anInbox, BY_DEFAULT } from "./inbox.ts";

const PDFS = { ...BY_DEFAULT, include: "*.pdf" };
const summary = (files) => files.map(({ path, reason, needsAction }) => `${path} ${reason}${needsAction ? "!" : ""}`);
const ignoredIn = (inbox) => async () => summary(await inbox.list("ignored"));

async function aMinuteLater(inbox) {
  const due = inbox.clock.now() + 60_000;
  await inbox
    .eventually(async () => Date.parse((await inbox.service.api("/overview")).body.sources[0].watch.caughtUpAt))
    .toBeGreaterThan(due);
}

describe.each(databases)("on $name", (database) => {
  test("files that look like work and are ignored are a concern, also after a restart, until they are gone", async () => {
    const before = "mkdir -p 2027/01; echo 1 > scan.tif; echo 2 > 2027/01/a.pdf; ln -s scan.tif link.pdf";
    const inbox = await anInbox(PDFS, { place: database.place(), before });
    await inbox
      .eventually(ignoredIn(inbox))
      .toEqual(["2027/01/a.pdf subfolder!", "link.pdf kind!", "scan.tif pattern!"]);
    await inbox.eventually(inbox.concerns).toContain("2 other files are ignored");
    const { since } = (await inbox.list("ignored"))[0];

    await inbox.start();
    await expect.poll(inbox.concerns).toContain("2 other files are ignored");
    expect((await inbox.list("ignored"))[0].since).toBe(since);
    inbox.sh("rm -r 2027 link.pdf");
    await inbox.eventually(inbox.concerns).toContain('"scan.tif" is ignored. It does not match *.pdf');
    await inbox.start({ exclude: "*.tif" });
    await inbox.eventually(ignoredIn(inbox)).toEqual(["scan.tif excluded"]);
    await inbox.eventually(inbox.concerns).not.toContain("ignored");
  });

  test("the list is paged, and its counts are whole", async () => {
    const inbox = await anInbox(PDFS, {
      place: database.place(),
      before: "for n in $(seq 2500); do echo > $n.txt; done",
    });
    await inbox.eventually(async () => new Set((await inbox.list("ignored")).map(({ path }) => path)).size).toBe(2_500);
    await inbox.eventually(inbox.counts).toMatchObject({ ignored: { pattern: 2_500 } });
    expect((await inbox.service.api("/files/ignored?source=in&limit=2")).body).toMatchObject({
      items: { length: 2 },
      next: 2,
    });
  });
});

test("an ignored file is a concern within a minute, even where scans are rare", async () => {
  const inbox = await anInbox({ ...PDFS, every: "1h" });
  await inbox
    .eventually(async () => (await inbox.counts()).rules)
    .toContain("It takes files that match *.pdf, but not in subfolders.");
  inbox.sh("echo 1 > invoice.docx");
  await inbox.eventually(ignoredIn(inbox)).toEqual(["invoice.docx pattern!"]);
  inbox.clock.advance(30_000);
  await expect.poll(inbox.concerns).toContain('"invoice.docx" is ignored');
  expect((await onceflow(["sources", "ignored", "in"], inbox.service)).stdout).toMatch(/invoice.docx +pattern/);
});

test("the alert names a file that is ignored or stuck", async () => {
  const before = "echo 1 > 'Ann Smith.docx'; : > 'Bob Jones.pdf'";
  const inbox = await anInbox({ ...PDFS, reportAfter: "10s" }, { before });
  const alerts = () => inbox.service.list("/alerts");
  await inbox
    .eventually(async () => (await alerts()).map(({ summary }) => summary).join())
    .toMatch(/(?=.*Ann Smith.docx" is ignored)(?=.*Bob Jones.pdf" cannot go on)/);
  expect(await inbox.concerns()).toMatch(/(?=.*Ann Smith)(?=.*Bob Jones)/s);
});

test("temporary files and markers are listed and are no concern, and Onceflow's own folders are not listed", async () => {
  const before = `mkdir -p done/2026 .git empty; mkfifo pipe.pdf
    for name in '~$a.docx' .hidden b.pdf.part c.pdf.ok README.txt done/2026/d.pdf .git/e; do echo 1 > "$name"; done`;
  const inbox = await anInbox({ ...PDFS, marker: "{name}.ok", onDone: { moveTo: "inbox/done" } }, { before });
  await aMinuteLater(inbox);
  expect(await ignoredIn(inbox)()).toEqual([
    ".git/ temporary",
    ".hidden temporary",
    "README.txt pattern",
    "b.pdf.part temporary",
    "c.pdf.ok marker",
    "pipe.pdf kind",
    "~$a.docx temporary",
  ]);
  expect(await inbox.concerns()).not.toContain("ignored");
});

test("a subfolder with very many files is listed in part, and as a whole from then on", async () => {
  const inbox = await anInbox(PDFS, { before: "mkdir archive; for n in $(seq 1100); do echo > archive/$n.pdf; done" });
  await inbox.eventually(ignoredIn(inbox)).toEqual(["archive/ subfolder!"]);
});

test("what another source takes, or has moved, is no concern", async () => {
  const [folder, clock] = [temporaryFolder(), new VirtualClock(Date.now())];
  for (const path of ["in/a.csv", "in/b.docx", "in/mail/c.eml", "in/sent/d.csv"]) {
    mkdirSync(join(folder, path, ".."), { recursive: true });
    writeFileSync(join(folder, path), "1");
  }
  const sources = {
    scans: { type: "folder", path: "in", include: "*.pdf" },
    tables: { type: "folder", path: "./in/", include: "*.csv", onFailed: { moveTo: "in/sent" } },
    mail: { type: "folder", path: "in/mail" },
  };
  const service = await runService({ sources, routes: {} }, { folder, clock });
  await expect
    .poll(async () => clock.advance(500) ?? summary(await service.list("/files/ignored", { source: "scans" })))
    .toEqual(["a.csv other-source", "b.docx pattern!", "mail/c.eml other-source", "sent/d.csv other-source"]);
});
