import fc from "fast-check";
import { expect, test } from "vitest";
import { messageOf } from "./messages.ts";
import { A, B, reconciled, rowId, startScene } from "./scene.ts";

async function startReconciling(route) {
  const prepare = ({ accounts }) => accounts.write(A, { name: "a" });
  // A read can start a job just as the service stops, and with no grace its call would be left in doubt.
  const scene = await startScene(reconciled(), { route, prepare, graceMs: 130_000 });
  await scene.catchUp();
  return scene;
}

test.each([
  ["no image", {}],
  ["an image", { post: true }],
  ["nothing but the id", { isCutDown: true }],
])("a change seen both ways is one job, whichever is first, when its message has %s", async (_, options) => {
  const scene = await startReconciling();
  const changes = [() => scene.write(B, { name: "b" }), () => scene.write(B, { name: "c", revenue: 1.5, fax: "" })];
  for (const change of [...changes, () => scene.accounts.delete(B)]) {
    await scene.tell(change(), options);
    await scene.catchUp();
  }
  for (const change of [() => scene.write(A, { name: "d" }), () => scene.accounts.delete(A)]) {
    const operation = change();
    await scene.catchUp();
    expect((await scene.tell(operation, options)).body.duplicate).toBe(true);
  }
  expect(await scene.story()).toEqual(["Create b", "Update c", "Delete", "Update d", "Delete"]);
});

test.each([
  ["both", [0, 1]],
  ["only the first", [0]],
  ["neither", []],
])("a row made and changed between two reads is one Create and one Update, when %s message came", async (_, told) => {
  const scene = await startReconciling();
  for (const [index, name] of ["b", "c"].entries()) {
    const operation = scene.write(B, { name });
    if (told.includes(index)) await scene.tell(operation);
  }
  await scene.catchUp();
  expect(await scene.delivered()).toMatchObject([{ SdkMessage: "Create" }, { SdkMessage: "Update", name: "c" }]);
});

test("A to B to A is two jobs, though both messages come after the last change", async () => {
  const scene = await startReconciling();
  for (const operation of ["b", "a"].map((name) => scene.write(A, { name }))) await scene.tell(operation);
  await scene.catchUp();
  expect(await scene.story()).toEqual(["Update b", "Update a"]);
});

test("a message that was overtaken is stale to dropStale", async () => {
  const scene = await startReconciling({ dropStale: true });
  for (const operation of ["b", "c"].map((name) => scene.write(A, { name })).reverse()) await scene.tell(operation);
  expect(await scene.story()).toEqual(["Update c"]);
});

test("a change whose message was lost travels with the next one", async () => {
  const scene = await startReconciling();
  scene.write(A, { fax: "1" });
  await scene.tell(scene.write(A, { name: "b" }));
  await scene.catchUp();
  expect(await scene.delivered()).toMatchObject([{ name: "b", fax: "1" }]);
});

test("while Dataverse throttles, messages are stored in good time, and changed drops the second sight", async () => {
  const scene = await startReconciling({ changed: "name" });
  scene.dataverse.throttledUntil = scene.clock.now() + 60_000;
  const replies = [];
  void scene.tell(scene.write(A, { name: "b" })).then((reply) => replies.push(reply.status));
  await scene.until(() => replies.length > 0);
  expect([replies, scene.clock.now() < scene.dataverse.throttledUntil]).toEqual([[202], true]);
  expect(await scene.concerns()).toContain("could not read the row");

  await scene.catchUp();
  expect(await scene.story()).toEqual(["Update b"]);
});

test.each([
  { row: A, names: ["b"], story: ["Update b"] },
  { row: B, names: ["b"], story: ["Create b"] },
  { row: B, names: ["b", "c"], story: ["Update c"] },
])(
  "a message with no version whose row cannot be read is held, and $story runs once",
  async ({ row, names, story }) => {
    const scene = await startReconciling();
    scene.dataverse.hasRole = false;
    for (const name of names) await scene.tell(scene.write(row, { name }));
    expect(await scene.service.jobs()).toMatchObject(names.map(() => ({ state: "dead-lettered", reason: "invalid" })));
    scene.dataverse.hasRole = true;
    await scene.catchUp();
    expect(await scene.story()).toEqual(story);
  },
);

test("a cut-down message whose row cannot be read is left to reconciliation", async () => {
  const scene = await startReconciling();
  scene.dataverse.hasRole = false;
  await scene.tell(scene.write(A, { name: "b" }), { isCutDown: true });
  scene.dataverse.hasRole = true;
  await scene.catchUp();
  expect(await scene.story()).toEqual(["Update b"]);
  expect(await scene.service.jobs()).toHaveLength(1);
});

const change = fc.record({ row: fc.nat(3), copies: fc.nat(2), isLate: fc.boolean() });
const steps = fc.array(fc.oneof({ arbitrary: change, weight: 3 }, fc.constantFrom("read", "expire", "restart")), {
  minLength: 25,
  maxLength: 30,
});

test.each(fc.sample(fc.tuple(steps, fc.boolean()), 3))(
  "through lost, repeated and late messages, expiry and restarts, each row ends right and no version comes twice (%#)",
  async (steps, post) => {
    const scene = await startReconciling({ dropStale: true });
    const late = [];
    for (const [index, step] of steps.entries()) {
      if (step === "read") await scene.catchUp();
      else if (step === "expire") scene.dataverse.expireTokens();
      else if (step === "restart") await scene.service.idle().then(() => scene.start());
      else {
        const message = messageOf(scene.write(rowId(10 + step.row), { name: `n${index}` }), { post });
        for (let copy = 0; copy < step.copies; copy++) step.isLate ? late.unshift(message) : await scene.post(message);
      }
    }
    await scene.catchUp();
    for (const message of late) await scene.post(message);

    const delivered = await scene.delivered();
    const updates = delivered.filter((row) => row.SdkMessage === "Update").map((row) => row.name);
    expect(updates).toEqual([...new Set(updates)]);
    scene.accounts.rows.delete(A);
    const names = (rows) => Object.fromEntries(Array.from(rows, (row) => [row.accountid, row.name]));
    expect(names(delivered)).toEqual(names(scene.accounts.rows.values()));
  },
);

test.each(["its message", "change tracking"])(
  "a row that is deleted, restored and deleted again is two deletions, when %s is first",
  async (first) => {
    const scene = await startReconciling();
    const remove = () => scene.clock.jump(1_000) ?? scene.accounts.delete(A);
    const operations = [];
    for (const change of [remove, () => scene.write(A, { name: "back" }), remove]) {
      operations.push(change());
      if (first === "change tracking") await scene.catchUp();
      await scene.tell(operations.at(-1));
      await scene.catchUp();
    }
    await scene.tell(scene.write(A, { name: "for good" }));
    for (const late of [operations[0], operations[2]]) expect((await scene.tell(late)).body.duplicate).toBe(true);
    expect(await scene.story()).toEqual(["Delete", "Create back", "Delete", "Create for good"]);
  },
);
