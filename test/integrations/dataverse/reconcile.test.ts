import fc from "fast-check";
import { expect, test } from "vitest";
import { A, B, reconciled, rowId, setUpDataverse } from "./fixture.ts";
import { messageOf } from "./messages.ts";

async function startReconciling(route) {
  const prepare = ({ accounts }) => accounts.write(A, { name: "a" });
  // A read can start a job just as the service stops, and with no grace its call would be left in doubt.
  const fixture = await setUpDataverse(reconciled(), { route, prepare, graceMs: 130_000 });
  await fixture.catchUp();
  return fixture;
}

test.each([
  ["no image", {}],
  ["an image", { post: true }],
  ["nothing but the id", { isTruncated: true }],
])("a change seen both ways is one job, whichever is first, when its message has %s", async (_, options) => {
  const fixture = await startReconciling();
  const changes = [() => fixture.write(B, { name: "b" }), () => fixture.write(B, { name: "c", revenue: 1.5, fax: "" })];
  for (const change of [...changes, () => fixture.accounts.delete(B)]) {
    await fixture.sendMessage(change(), options);
    await fixture.catchUp();
  }
  for (const change of [() => fixture.write(A, { name: "d" }), () => fixture.accounts.delete(A)]) {
    const operation = change();
    await fixture.catchUp();
    expect((await fixture.sendMessage(operation, options)).body.duplicate).toBe(true);
  }
  expect(await fixture.summaries()).toEqual(["Create b", "Update c", "Delete", "Update d", "Delete"]);
});

test.each([
  ["both", [0, 1]],
  ["only the first", [0]],
  ["neither", []],
])("a row made and changed between two reads is one Create and one Update, when %s message came", async (_, told) => {
  const fixture = await startReconciling();
  for (const [index, name] of ["b", "c"].entries()) {
    const operation = fixture.write(B, { name });
    if (told.includes(index)) await fixture.sendMessage(operation);
  }
  await fixture.catchUp();
  expect(await fixture.delivered()).toMatchObject([{ SdkMessage: "Create" }, { SdkMessage: "Update", name: "c" }]);
});

test("A to B to A is two jobs, though both messages come after the last change", async () => {
  const fixture = await startReconciling();
  for (const operation of ["b", "a"].map((name) => fixture.write(A, { name }))) await fixture.sendMessage(operation);
  await fixture.catchUp();
  expect(await fixture.summaries()).toEqual(["Update b", "Update a"]);
});

test("a message that was overtaken is stale to dropStale", async () => {
  const fixture = await startReconciling({ dropStale: true });
  for (const operation of ["b", "c"].map((name) => fixture.write(A, { name })).reverse())
    await fixture.sendMessage(operation);
  expect(await fixture.summaries()).toEqual(["Update c"]);
});

test("a change whose message was lost travels with the next one", async () => {
  const fixture = await startReconciling();
  fixture.write(A, { fax: "1" });
  await fixture.sendMessage(fixture.write(A, { name: "b" }));
  await fixture.catchUp();
  expect(await fixture.delivered()).toMatchObject([{ name: "b", fax: "1" }]);
});

test("while Dataverse throttles, messages are stored in good time, and changed drops the second sight", async () => {
  const fixture = await startReconciling({ changed: "name" });
  fixture.dataverse.throttledUntil = fixture.clock.now() + 60_000;
  const replies = [];
  void fixture.sendMessage(fixture.write(A, { name: "b" })).then((reply) => replies.push(reply.status));
  await fixture.until(() => replies.length > 0);
  expect([replies, fixture.clock.now() < fixture.dataverse.throttledUntil]).toEqual([[202], true]);
  expect(await fixture.concerns()).toContain("could not read the row");

  await fixture.catchUp();
  expect(await fixture.summaries()).toEqual(["Update b"]);
});

test.each([
  { row: A, names: ["b"], summaries: ["Update b"] },
  { row: B, names: ["b"], summaries: ["Create b"] },
  { row: B, names: ["b", "c"], summaries: ["Update c"] },
])(
  "a message with no version whose row cannot be read is held, and $summaries runs once",
  async ({ row, names, summaries }) => {
    const fixture = await startReconciling();
    fixture.dataverse.hasRole = false;
    for (const name of names) await fixture.sendMessage(fixture.write(row, { name }));
    expect(await fixture.service.jobs()).toMatchObject(
      names.map(() => ({ state: "dead-lettered", reason: "invalid" })),
    );
    fixture.dataverse.hasRole = true;
    await fixture.catchUp();
    expect(await fixture.summaries()).toEqual(summaries);
  },
);

test("a cut-down message whose row cannot be read is left to reconciliation", async () => {
  const fixture = await startReconciling();
  fixture.dataverse.hasRole = false;
  await fixture.sendMessage(fixture.write(A, { name: "b" }), { isTruncated: true });
  fixture.dataverse.hasRole = true;
  await fixture.catchUp();
  expect(await fixture.summaries()).toEqual(["Update b"]);
  expect(await fixture.service.jobs()).toHaveLength(1);
});

const change = fc.record({ row: fc.nat(3), copies: fc.nat(2), isLate: fc.boolean() });
const steps = fc.array(fc.oneof({ arbitrary: change, weight: 3 }, fc.constantFrom("read", "expire", "restart")), {
  minLength: 25,
  maxLength: 30,
});

test.each(fc.sample(fc.tuple(steps, fc.boolean()), 3))(
  "through lost, repeated and late messages, expiry and restarts, each row ends right and no version comes twice (%#)",
  async (steps, post) => {
    const fixture = await startReconciling({ dropStale: true });
    const late = [];
    for (const [index, step] of steps.entries()) {
      if (step === "read") await fixture.catchUp();
      else if (step === "expire") fixture.dataverse.expireTokens();
      else if (step === "restart") await fixture.service.idle().then(() => fixture.start());
      else {
        const message = messageOf(fixture.write(rowId(10 + step.row), { name: `n${index}` }), { post });
        for (let copy = 0; copy < step.copies; copy++)
          step.isLate ? late.unshift(message) : await fixture.post(message);
      }
    }
    await fixture.catchUp();
    for (const message of late) await fixture.post(message);

    const delivered = await fixture.delivered();
    const updates = delivered.filter((row) => row.SdkMessage === "Update").map((row) => row.name);
    expect(updates).toEqual([...new Set(updates)]);
    fixture.accounts.rows.delete(A);
    const names = (rows) => Object.fromEntries(Array.from(rows, (row) => [row.accountid, row.name]));
    expect(names(delivered)).toEqual(names(fixture.accounts.rows.values()));
  },
);

test.each(["its message", "change tracking"])(
  "a row that is deleted, restored and deleted again is two deletions, when %s is first",
  async (first) => {
    const fixture = await startReconciling();
    const remove = () => fixture.clock.jump(1_000) ?? fixture.accounts.delete(A);
    const operations = [];
    for (const change of [remove, () => fixture.write(A, { name: "back" }), remove]) {
      operations.push(change());
      if (first === "change tracking") await fixture.catchUp();
      await fixture.sendMessage(operations.at(-1));
      await fixture.catchUp();
    }
    await fixture.sendMessage(fixture.write(A, { name: "for good" }));
    for (const late of [operations[0], operations[2]])
      expect((await fixture.sendMessage(late)).body.duplicate).toBe(true);
    expect(await fixture.summaries()).toEqual(["Delete", "Create back", "Delete", "Create for good"]);
  },
);
