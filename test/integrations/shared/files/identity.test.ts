import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { databases } from "../../../support/stores.ts";
import { anInbox, sha256 } from "./inbox.ts";

describe.each(databases)("on $name", (database) => {
  test("new content is an event, also A, B, A; a touch, a rename and a restart are not", async () => {
    const inbox = await anInbox({}, { place: database.place(), before: "printf A > a.txt" });
    for (const step of ["", "touch a.txt", "printf B > a.txt", "printf A > a.txt", "chmod 600 a.txt; mv a.txt b.txt"]) {
      inbox.sh(step);
      await inbox.drain();
    }
    await inbox.service.stop();
    inbox.sh("mv b.txt c.txt");
    await inbox.start();
    await inbox.drain();

    expect(inbox.changes()).toEqual(["created a.txt", "updated a.txt", "updated a.txt"]);
    expect(inbox.bodies().map(({ hash }) => hash)).toEqual([..."ABA"].map((content) => sha256(content)));
  });

  test("a folder that is gone is an error and not empty; after it is back, only a change is an event", async () => {
    const inbox = await anInbox({ deletes: true }, { place: database.place(), before: "echo a > a; echo b > b" });
    await inbox.drain();
    await inbox.start();
    inbox.sh("mv ../inbox ../away");
    await inbox.eventually(inbox.concerns).toMatch(/in: The folder .*inbox cannot be read: no such file/);

    renameSync(join(inbox.folder, "away"), inbox.path);
    inbox.sh("echo changed > b");
    await inbox.drain();
    expect(inbox.changes().slice(2)).toEqual(["updated b"]);
    expect(await inbox.concerns()).toBe("");
  });
});

test("an empty mount point is not taken for a folder whose files were all deleted", async () => {
  const inbox = await anInbox({ deletes: true }, { before: "echo a > a" });
  await inbox.drain();
  inbox.sh("mv ../inbox ../share; mkdir ../inbox");
  await inbox.eventually(inbox.concerns).toMatch(/may not be mounted/);
  inbox.sh("cd ..; rmdir inbox; mv share inbox");
  await inbox.drain();
  expect(inbox.changes()).toEqual(["created a"]);
});

test.each([
  [
    "Word",
    "touch '~$a.docx'; printf new > '~WRD0001.tmp'; mv a.docx '~WRL0002.tmp'; mv '~WRD0001.tmp' a.docx; rm '~WRL0002.tmp'",
  ],
  ["Excel", "printf new > 5A3F1C00; mv a.docx 7B21E9D4.tmp; mv 5A3F1C00 a.docx; rm 7B21E9D4.tmp"],
  ["LibreOffice", "echo me > '.~lock.a.docx#'; printf new > lu123.tmp; mv lu123.tmp a.docx"],
  ["rsync", "printf new > .a.docx.Xy12Zq; touch -r a.docx .a.docx.Xy12Zq; mv .a.docx.Xy12Zq a.docx"],
  ["WinSCP", "printf new > a.docx.filepart; rm a.docx; mv a.docx.filepart a.docx"],
  ["a browser", "touch a.docx; printf new > a.docx.crdownload; mv a.docx.crdownload a.docx"],
  ["a copy that keeps the size and the time", "printf new > ../new; touch -r a.docx ../new; cp -p ../new a.docx"],
])("a save by %s is one update, and nothing that it leaves about is an event", async (_, save) => {
  const { sh, drain, bodies, changes } = await anInbox({ deletes: true }, { before: "printf old > a.docx" });
  await drain();
  sh(save);
  await drain();
  expect(changes()).toEqual(["created a.docx", "updated a.docx"]);
  expect(bodies()[1].hash).toBe(sha256("new"));
});

test("a rotation or a swap of names is no event but for the new file; a copy is one", async () => {
  const { sh, drain, changes } = await anInbox(
    { deletes: true },
    { before: "echo 0 > log; echo 1 > log.1; echo x > x; echo y > y" },
  );
  await drain();
  sh("mv log.1 log.2; mv log log.1; echo new > log; mv x z; mv y x; mv z y; cp -p x copy");
  await drain();
  expect(
    changes()
      .slice(4)
      .map((change) => change.split(" ")[1])
      .sort(),
  ).toEqual(["copy", "log"]);
});

test("a delete is an event if asked for, and the same content after it is a new file", async () => {
  const { sh, drain, eventually, changes, bodies } = await anInbox({ deletes: true }, { before: "printf a > a" });
  await drain();
  sh("rm a");
  await eventually(changes).toEqual(["created a", "deleted a"]);
  expect(bodies()[1].hash).toBe(sha256("a"));
  sh("printf a > a");
  await eventually(changes).toEqual(["created a", "deleted a", "created a"]);
});

test("patterns choose files and subfolders in any letter case, and links are not followed", async () => {
  const before = `mkdir -p 2026/05 Drafts .git ../outside; echo secret > ../outside/s.pdf; ln -s ../outside link; ln -s ../outside/s.pdf l.pdf
    mkfifo pipe.pdf; for name in A.PDF b.txt '~$c.pdf' 2026/05/d.pdf 2026/e.pdf Drafts/f.pdf .git/g.pdf 'line
break.pdf'; do echo x > "$name"; done`;
  const source = { include: ["*.pdf", "*.csv"], exclude: ["drafts", "2026\\e.*"], subfolders: true };
  const { sh, drain, changes } = await anInbox(source, { before });
  await drain();
  sh("mkdir new; echo x > new/h.pdf; echo x > ../outside/t.pdf");
  await drain();
  await drain();
  const paths = ["2026/05/d.pdf", "A.PDF", "line\nbreak.pdf", "new/h.pdf"];
  expect(changes().sort()).toEqual(paths.map((path) => `created ${path}`));
});

test("a name that is not UTF-8 is reported, and stops no other", async () => {
  const { drain, concerns } = await anInbox({}, { before: "echo x > \"$(printf 'M\\374ller.pdf')\"" });
  await drain();
  expect(await concerns()).toMatch(/ller.pdf.*not UTF-8/);
});

test("conditions and keys see the file's facts, and an id that cannot be read parks it", async () => {
  const route = { when: "@equals(triggerBody()?['extension'], 'csv')", key: "@triggerBody()?['hash']" };
  const id = "@if(equals(triggerBody()?['name'], 'bad.csv'), int('x'), triggerBody()?['path'])";
  const before = "echo same > a.csv; echo same > b.csv; echo other > c.txt; echo bad > bad.csv";
  const { drain, bodies, service } = await anInbox({ id }, { route, before });
  await drain();
  expect(bodies()).toMatchObject([{ hash: sha256("same\n") }]);
  expect(await service.jobs({ state: "dead-lettered" })).toMatchObject([{ reason: "invalid" }]);
});
