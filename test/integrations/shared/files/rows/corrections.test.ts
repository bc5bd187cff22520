import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { WatchRecords } from "../../../../../src/store/watching/sources.ts";
import { databases } from "../../../../support/stores.ts";
import { anInbox, BY_DEFAULT, held } from "../inbox.ts";

const SOURCE = {
  ...BY_DEFAULT,
  settle: "1s",
  split: "csv",
  onDone: { moveTo: "./done" },
  onFailed: { moveTo: "./failed" },
};
const HOUR_MS = 3_600_000;
const KEYED = { key: "@triggerBody()?['order']" };

/** Runs `intercept` in place of the next closing of dead letters. It is given a function that does the real closing. */
function interceptNextSupersede(intercept) {
  const { supersede } = WatchRecords.prototype;
  vi.spyOn(WatchRecords.prototype, "supersede").mockImplementationOnce(function (seqs) {
    return intercept(() => supersede.call(this, seqs));
  });
}

describe.each(databases)("on $name", (database) => {
  async function start(route, answer = ({ text }) => (text.includes("bad") ? 400 : 200), source = {}) {
    const inbox = await anInbox({ ...SOURCE, ...source }, { place: database.place(), route, answer });
    const write = (name, rows) =>
      writeFileSync(join(inbox.path, name), ["order,item", ...rows.split(" "), ""].join("\n"));
    let dropped = 0;
    return Object.assign(inbox, {
      write,
      /** Gives the state in which the file has ended. */
      async drop(name, rows) {
        write(name, rows);
        await inbox.eventually(inbox.counts).toMatchObject({ taken: ++dropped, inProgress: 0 });
        return (await inbox.list())[0].state;
      },
      sent: () =>
        inbox.sink.calls
          .map(({ text }) => Object.values(JSON.parse(text)).join())
          .sort()
          .join(" "),
      reasons: async () => (await inbox.service.jobs({ state: "dead-lettered" })).map(({ reason }) => reason).sort(),
      deadLetters: async () => (await inbox.service.jobs({ state: "dead-lettered" })).map(({ detail }) => detail),
    });
  }

  test.each([
    ["a key", KEYED],
    ["no key", {}],
  ])("with %s, a file that is fixed and dropped again delivers only the fixed rows, and is done", async (_, route) => {
    const inbox = await start(route, undefined, BY_DEFAULT);
    expect(await inbox.drop("orders.csv", "1,tea 2,bad 3,tea,torn 4,tea")).toBe("failed");
    await inbox.start();
    expect(await inbox.drop("orders.csv", "1,tea 2,milk 3,tea,torn 4,tea")).toBe("failed");
    expect(await inbox.drop("orders.csv", "1,tea 2,milk 3,tea 4,tea")).toBe("done");
    expect(inbox.sent()).toBe("1,tea 2,bad 2,milk 3,tea 4,tea");
    expect([await inbox.deadLetters(), inbox.files("done")]).toEqual([[], ["orders.csv"]]);
  });

  test.each(["before", "after"])(
    "a crash just %s a fixed row's dead letter is closed leaves it to run once",
    async (when) => {
      const inbox = await start();
      await inbox.drop("orders.csv", "1,tea 2,bad");
      interceptNextSupersede(async (close) => {
        if (when === "after") await close();
        throw new Error("The store went away.");
      });
      expect(await inbox.drop("orders.csv", "1,tea 2,milk")).toBe("done");
      expect([inbox.sent(), await inbox.deadLetters()]).toEqual(["1,tea 2,bad 2,milk", []]);
    },
  );

  test("with no key, a fixed row is held if its dead letter is reprocessed while the file is split", async () => {
    const inbox = await start();
    await inbox.drop("orders.csv", "1,tea 2,bad");
    inbox.sink.answer = () => 200;
    interceptNextSupersede(async (close) => {
      await inbox.service.api("/dead-letters/reprocess", { filter: {}, reason: "The item is known now" });
      return close();
    });
    await inbox.drop("orders.csv", "1,tea 2,milk");
    await inbox.eventually(inbox.sent).toBe("1,tea 2,bad 2,bad");
    expect(await inbox.deadLetters()).toEqual([expect.stringContaining("Line 3 has been changed")]);
  });

  test.each([
    ["a key", KEYED],
    ["no key", {}],
  ])("with %s, changed does not compare a fixed row with the one that failed", async (_, route) => {
    const inbox = await start({ ...route, changed: "order" });
    await inbox.start({ subject: KEYED.key });
    await inbox.drop("orders.csv", "1,tea 2,bad");
    await inbox.drop("orders.csv", "1,tea 2,milk");
    expect(inbox.sent()).toBe("1,tea 2,bad 2,milk");
  });

  test.each([
    ["line endings", (text) => text.replaceAll("\n", "\r\n")],
    ["encoding", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["delimiter", (text) => `sep=;\n${text.replaceAll(",", ";")}`],
  ])("a correction may have other %s, and may leave a failed row out", async (_, save) => {
    const inbox = await start();
    await inbox.drop("orders.csv", "1,bad 2,thé 3,bad 4,tea");
    writeFileSync(join(inbox.path, "orders.csv"), save("order,item\n2,thé\n3,milk\n4,tea\n"));
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1 });
    expect(inbox.sent()).toBe("1,bad 2,thé 3,bad 3,milk 4,tea");
    const [left, ...others] = await inbox.service.jobs({ state: "dead-lettered" });
    expect([left.eventId, others]).toEqual([expect.stringMatching(/:2$/), []]);
  });

  test("a correction may have rows that the route leaves out, and rows whose dead letters were discarded", async () => {
    const inbox = await start({ when: "@not(equals(triggerBody()?['order'], 'total'))" });
    await inbox.drop("orders.csv", "1,tea 2,bad total,2");
    await inbox.service.api("/dead-letters/discard", { filter: {}, reason: "It is fixed in the file" });
    expect(await inbox.drop("orders.csv", "1,tea 2,milk total,2")).toBe("done");
    expect(inbox.sent()).toBe("1,tea 2,bad 2,milk");
  });

  test("a failed row that is dropped again as it was runs again, in place of its dead letter", async () => {
    const inbox = await start();
    await inbox.drop("orders.csv", "1,tea 2,bad");
    inbox.sink.answer = () => 200;
    expect(await inbox.drop("orders.csv", "1,tea 2,bad")).toBe("done");
    expect([inbox.sent(), await inbox.reasons()]).toEqual(["1,tea 2,bad 2,bad", []]);
  });

  test("with no key, a fixed row whose call is in doubt is held, however often it is dropped", async () => {
    const inbox = await start({}, ({ text }) => (text.includes("bad") ? 504 : 200));
    await inbox.drop("orders.csv", "1,tea 2,bad");
    await inbox.drop("orders.csv", "1,tea 2,milk");
    expect(await inbox.reasons()).toEqual(["conflict", "outcome-unknown"]);
    await inbox.drop("orders.csv", "1,tea 2,milk");
    expect(inbox.sent()).toBe("1,tea 2,bad");
  });

  test.each([
    ["adds a row", "orders.csv", "1,tea 2,milk 3,tea 4,gin", "1,tea 2,bad 2,milk 3,tea 4,gin", 2],
    ["changes a delivered row", "orders.csv", "1,tea 2,milk 3,rum", "1,tea 2,bad 2,milk 3,rum 3,tea", 1],
    ["lacks a delivered row", "orders.csv", "1,tea 2,milk", "1,tea 2,bad 2,milk 3,tea", 1],
    ["has a new row elsewhere", "orders.csv", "1,tea 3,tea 4,gin", "1,tea 2,bad 3,tea 4,gin", 2],
    ["has another name", "orders (2).csv", "1,tea 2,milk 3,tea", "1,tea 2,bad 2,milk 3,tea", 2],
  ])("a file that %s is no correction: its delivered rows are held", async (_, name, rows, sent, heldRows) => {
    const inbox = await start();
    await inbox.drop("orders.csv", "1,tea 2,bad 3,tea");
    inbox.clock.advance(2 * HOUR_MS);
    expect(await inbox.drop(name, rows)).toBe("failed");
    expect([inbox.sent(), await inbox.reasons()]).toEqual([sent, [...Array(heldRows).fill("conflict"), "rejected"]]);
  });

  test.each([
    ["within the hour has its delivered rows held", {}, 0, "1,tea 2,rum 2,tea 3,gin 3,gin", ["conflict"]],
    ["after an hour runs whole", {}, HOUR_MS, "1,tea 1,tea 2,rum 2,tea 3,gin 3,gin", []],
    ["runs whole if repeats are wanted", { repeats: true }, 0, "1,tea 1,tea 2,rum 2,tea 3,gin 3,gin", []],
  ])("with no key, a file that was done and comes again changed %s", async (_, source, laterMs, sent, reasons) => {
    const inbox = await start({}, undefined, source);
    await inbox.drop("orders.csv", "1,tea 2,tea");
    inbox.clock.advance(laterMs);
    await inbox.start();
    await inbox.drop("orders.csv", "1,tea 2,rum 3,gin 3,gin");
    expect([inbox.sent(), await inbox.reasons()]).toEqual([sent, reasons]);
  });

  test("a fixed file whose numbers and dates a spreadsheet has written anew has its delivered rows held", async () => {
    const inbox = await start();
    const save = (text) => writeFileSync(join(inbox.path, "orders.csv"), text);
    save("order,item,net,day\n007,tea,1.50,2026-03-14\n008,bad,2.00,2026-03-14\n");
    await inbox.eventually(inbox.counts).toMatchObject({ failed: 1 });
    save("Item;Order;Net;Day\ntea ;7;1,5;14.03.2026\nmilk;8;2;14.03.2026\ntea;7;15;14.03.2026\n");
    await inbox.eventually(inbox.counts).toMatchObject({ failed: 2 });
    expect([inbox.sink.calls.length, await inbox.reasons()]).toEqual([4, ["conflict", "rejected"]]);
  });

  test("with no key, equal rows are matched one for one, with each file of that name in the hour", async () => {
    const inbox = await start();
    for (const rows of ["1,tea 1,tea", "2,tea 1,tea", "3,tea", "1,tea 2,tea 1,tea 1,tea 3,tea"]) {
      await inbox.drop("orders.csv", rows);
    }
    expect(inbox.sent()).toBe("1,tea 1,tea 1,tea 2,tea 3,tea");
  });

  test.each([
    ["a plain route", {}],
    ["an ordered route", { ordered: true }],
  ])("on %s, a held row is a conflict, which a bulk reprocess leaves", async (_, route) => {
    const inbox = await start(route);
    await inbox.drop("orders.csv", "1,tea");
    await inbox.drop("orders.csv", "2,tea 1,tea");
    const reprocess = (filter) => inbox.service.api("/dead-letters/reprocess", { filter, reason: "It is new" });
    await reprocess({});
    expect(await inbox.service.jobs({ state: "dead-lettered" })).toMatchObject([
      { reason: "conflict", detail: expect.stringContaining('Line 3 came before in "orders.csv"') },
    ]);
    await reprocess({ reason: "conflict" });
    await inbox.eventually(inbox.sent).toBe("1,tea 1,tea 2,tea");
  });

  test.each([
    ["no key", {}, {}, "failed", "1,tea 2,tea", 2],
    ["a key", KEYED, {}, "done", "1,tea 2,tea", 0],
    ["repeats wanted", {}, { repeats: true }, "done", "1,tea 1,tea 2,tea 2,tea", 0],
  ])(
    "with %s, a file that was done and is dropped again runs no row unasked",
    async (_, route, source, state, sent, heldRows) => {
      const inbox = await start(route, undefined, source);
      expect(await inbox.drop("orders.csv", "1,tea 2,tea")).toBe("done");
      await inbox.start();
      expect(await inbox.drop("orders.csv", "1,tea 2,tea")).toBe(state);
      expect([inbox.sent(), (await inbox.deadLetters()).length]).toEqual([sent, heldRows]);
    },
  );

  test("with no key, of two copies that are dropped together one is delivered and one held", async () => {
    const inbox = await start();
    for (const name of ["orders.csv", "orders - Copy.csv"]) inbox.write(name, "1,tea 2,tea");
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1, failed: 1 });
    expect(inbox.sent()).toBe("1,tea 2,tea");
  });

  test("a row that is in each day's file is held on the day after a failure, and not on the next", async () => {
    const inbox = await start();
    const states = [];
    for (const rows of ["0,fee 1,tea 2,bad", "0,fee 3,tea 4,tea", "0,fee 5,tea", "0,fee 6,tea"]) {
      states.push(await inbox.drop("orders.csv", rows));
      inbox.clock.advance(24 * HOUR_MS);
    }
    expect([states, await inbox.reasons()]).toEqual([
      ["failed", "failed", "done", "done"],
      ["conflict", "rejected"],
    ]);
  });

  test("a file whose rows repeat jobs that are under way is not done, and has failed once they are in doubt", async () => {
    const { promise, release } = held(504);
    const inbox = await start(KEYED, () => promise);
    for (const [index, name] of ["a.csv", "b.csv", "c.csv"].entries()) {
      inbox.write(name, "1,tea");
      await inbox.eventually(inbox.counts).toMatchObject({ inProgress: index + 1 });
    }
    release();
    await inbox.eventually(inbox.counts).toMatchObject({ failed: 3 });
    expect([inbox.sent(), inbox.files("failed")]).toEqual(["1,tea", ["a.csv", "b.csv", "c.csv"]]);
  });

  test("with no key, a file that grows after it was split delivers only its further rows", async () => {
    const { promise, release } = held();
    const inbox = await start({}, () => promise);
    inbox.write("orders.csv", "1,tea 2,tea");
    await inbox.eventually(inbox.counts).toMatchObject({ inProgress: 1 });
    appendFileSync(join(inbox.path, "orders.csv"), "3,tea\n");
    release();
    await inbox.eventually(inbox.counts).toMatchObject({ left: 2 });
    expect(inbox.sent()).toBe("1,tea 2,tea 3,tea");
  });
});
