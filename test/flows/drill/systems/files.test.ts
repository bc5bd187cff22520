import { expect, test } from "vitest";
import { SITE, sharePoint, simulation } from "./simulation.ts";

const id = "Docs%252fInbox%252fa%2bb.csv";
const ITEM = { ID: 4, "{Identifier}": id, "{FullPath}": "Docs/Inbox/a b.csv", "{Path}": "Docs/Inbox/" };
const trigger = sharePoint("GetOnNewFileItems", { table: "library-id", folderPath: "/Docs/Inbox" });
const file = { folderPath: "/Docs/Inbox", name: "new.csv", body: "one" };
const to = {
  "parameters/sourceFileId": id,
  "parameters/destinationDataset": SITE,
  "parameters/destinationFolderPath": "/Docs/Done",
};
const actions = {
  Create: sharePoint("CreateFile", file),
  Upload: sharePoint("CreateFile", file, { runtimeConfiguration: { contentTransfer: { transferMode: "Chunked" } } }),
  Read: sharePoint("GetFileContent", { id }),
  Find: sharePoint("GetFileMetadataByPath", { path: "/Docs/Done/a b.csv" }),
  Move: sharePoint("MoveFileAsync", to),
  Copy: sharePoint("CopyFileAsync", to),
  Remove: sharePoint("DeleteItem", { table: "library-id", id: 4 }),
};

function inbox() {
  const made = simulation({ trigger, actions });
  made.seed(ITEM);
  return made;
}

test("a new file fires the trigger of its folder, and of no other", async () => {
  const { call } = inbox();
  const { events, body } = await call("Create");
  expect(events).toMatchObject([{ outputs: { body: { ID: body.ItemId, "{FilenameWithExtension}": "new.csv" } } }]);
  expect((await call("Read", { id: body.Id })).body).toBe("one");
  expect((await call("Create", { folderPath: "/Docs/Inbox2" })).events).toEqual([]);
});

test("a file is overwritten only without chunking", async () => {
  const { call } = inbox();
  await call("Upload");
  expect((await call("Upload")).status).toBe(400);
  expect(await call("Create")).toMatchObject({ change: "update", isChanged: false, events: [] });
  expect((await call("Create", { body: "two" })).isChanged).toBe(true);
});

test("a file is moved once, and keeps its item", async () => {
  const { call } = inbox();
  const answers = [await call("Move"), await call("Move"), await call("Read")];
  expect(answers.map(({ status }) => status)).toEqual([200, 404, 404]);
  expect((await call("Find")).body.ItemId).toBe(4);
});

test("a second copy is refused, or takes a new name", async () => {
  const { call } = inbox();
  await call("Copy");
  expect((await call("Copy")).status).toBe(400);
  expect(await call("Copy", { "parameters/nameConflictBehavior": 2 })).toMatchObject({
    change: "create",
    body: { Name: "a b1.csv" },
  });
});

test("a file goes with its item", async () => {
  const { call } = inbox();
  expect((await call("Read")).reply).toMatchObject({ statusCode: 200, isMadeUp: true });
  await call("Remove");
  expect((await call("Read")).status).toBe(404);
});

test("a folder's trigger gives the content, and does not see subfolders", async () => {
  const { call, seed } = simulation({ trigger: sharePoint("OnNewFile", { folderId: "%252fDocs%252fInbox" }), actions });
  seed("given", { "x-ms-file-id": id });
  expect((await call("Read")).body).toBe("given");
  expect((await call("Create")).events).toMatchObject([
    { outputs: { headers: { "x-ms-file-name": "new.csv" }, body: "one" } },
  ]);
  expect((await call("Create", { folderPath: "/Docs/Inbox/Old" })).events).toEqual([]);
});
