import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { runService, writeConfiguration } from "../../support/service.ts";
import { allJobs, anEvent, claim, databases, openTestStore } from "../../support/stores.ts";

const WEBHOOK = { type: "webhook", auth: { type: "none" } };
const reason = "For the test";

/** One source and one keyed route. Each is given as its name, and perhaps more settings. */
function configured(sink, [source, ofSource], [route, ofRoute]) {
  const target = { type: "http", url: `${sink.url}/erp?sig=${route}` };
  return {
    sources: { [source]: { ...WEBHOOK, ...ofSource } },
    routes: { [route]: { source, key: "@triggerBody()?['invoice']", target, ...ofRoute } },
  };
}

/** The two ways to put another configuration in force. Each gives the service that runs afterwards. */
const CHANGES = {
  async restart(service, configuration, place) {
    await service.stop();
    return runService(configuration, { ...place, folder: service.folder });
  },
  async reload(service, configuration) {
    writeConfiguration(service.folder, configuration);
    await service.reload("ann");
    return service;
  },
};

const invoicesAt = (sink) => sink.calls.map(({ text }) => JSON.parse(text).invoice);

describe.each(databases)("names, on $name", (database) => {
  async function start(source = ["crm"], route = ["erp"]) {
    const [sink, place] = [await startSink(), database.place()];
    const service = await runService(configured(sink, source, route), place);
    return { sink, place, service };
  }

  describe.each(Object.entries(CHANGES))("at a %s", (_, change) => {
    test("a renamed route keeps its keys, backlog, pause, dead letters, counts and idempotency keys", async () => {
      const { sink, place, service: before } = await start();
      sink.answer = ({ text }) => JSON.parse(text).answer ?? 200;
      await before.send("crm", { invoice: "posted" });
      await before.send("crm", { invoice: "rejected", answer: 400 });
      await before.idle();
      await before.api("/routes/erp/pause", { reason });
      await before.send("crm", { invoice: "queued" });

      const service = await change(before, configured(sink, ["crm"], ["books", { formerly: "erp" }]), place);
      expect(await service.list("/routes")).toMatchObject([
        { name: "books", paused: { by: "operator" }, jobs: { completed: 1, "dead-lettered": 1, queued: 1 } },
      ]);
      await service.api("/routes/books/resume", { reason });
      await service.idle();
      for (const invoice of ["posted", "queued", "rejected"]) await service.send("crm", { invoice, again: true });
      await service.idle();

      expect(invoicesAt(sink).toSorted()).toEqual(["posted", "queued", "rejected", "rejected"]);
      expect(new Set(sink.calls.map(({ headers }) => headers["idempotency-key"])).size).toBe(3);
      expect(await service.jobs({ route: "books" })).toHaveLength(4);
    });

    test("a renamed source keeps its ids and its mask, and senders can still use its old address", async () => {
      const { sink, place, service: before } = await start(["crm", { mask: "iban" }], ["erp", { key: undefined }]);
      await before.send("crm", { eventId: "a", iban: "PL61" });
      await before.idle();

      const renamed = configured(sink, ["sales", { formerly: "crm" }], ["erp", { key: undefined }]);
      const service = await change(before, renamed, place);
      for (const name of ["sales", "crm"]) {
        expect((await service.send(name, { eventId: "a", iban: "PL61" })).body).toMatchObject({ duplicate: true });
      }
      expect((await service.list("/events")).map(({ source }) => source)).toEqual(["sales", "sales", "sales"]);

      const later = await change(service, configured(sink, ["sales"], ["erp", { key: undefined }]), place);
      expect((await later.api("/events/1/body")).body).toEqual({ eventId: "a", iban: "(masked)" });
    });

    test("a renamed folder delivers no file again", async () => {
      const [sink, place, inbox] = [await startSink(), database.place(), temporaryFolder()];
      const watching = (name, more) => ({
        snapshots: { type: "folder", path: "./snapshots" },
        sources: { [name]: { type: "folder", path: inbox, settle: "10ms", every: "50ms", ...more } },
        routes: { out: { source: name, target: { type: "http", url: sink.url } } },
      });
      const before = await runService(watching("inbox"), place);
      writeFileSync(join(inbox, "first.txt"), "first");
      await expect.poll(() => before.jobs()).toMatchObject([{ state: "completed" }]);

      const service = await change(before, watching("scans", { formerly: "inbox" }), place);
      writeFileSync(join(inbox, "second.txt"), "second");
      await expect.poll(() => service.jobs()).toMatchObject([{ source: "scans" }, { state: "completed" }]);
      expect(sink.calls.map(({ text }) => text)).toEqual(["first", "second"]);
    });

    test.each([
      ["route", ["crm"], ["books"], /route erp has left.*formerly: erp.*routes\.books.*new: true/],
      ["source", ["sales"], ["erp"], /source crm has left.*formerly: crm.*sources\.sales/],
      ["route, with its source", ["sales", { formerly: "crm" }], ["books"], /route erp has left/],
    ])("a like %s under another name is refused, and nothing changes", async (_, source, route, words) => {
      const { sink, place, service: before } = await start();
      await before.send("crm", { invoice: 1 });
      await before.idle();
      await expect(change(before, configured(sink, source, route), place)).rejects.toThrow(words);

      const service = await CHANGES.restart(before, configured(sink, ["crm"], ["erp"]), place);
      await service.send("crm", { invoice: 1, again: true });
      expect(await service.jobs()).toMatchObject([{ source: "crm", route: "erp" }]);
    });

    test("a removed source's payloads stay masked", async () => {
      const { sink, place, service: before } = await start(["crm", { mask: "iban" }]);
      await before.send("crm", { invoice: 1, iban: "PL61" });
      const service = await change(before, configured(sink, ["shop", { new: true }], ["erp"]), place);
      expect((await service.api("/events/1/body")).body).toEqual({ invoice: 1, iban: "(masked)" });
    });

    test("the backlog follows ordered, when that is switched on and when it is switched off", async () => {
      const { sink, place, service: before } = await start();
      await before.api("/routes/erp/pause", { reason });
      for (const invoice of [1, 2, 3, 4]) await before.send("crm", { entityId: "same", invoice });

      const ordered = await change(before, configured(sink, ["crm"], ["erp", { ordered: true }]), place);
      sink.answer = ({ text }) => (JSON.parse(text).invoice === 2 ? 504 : 200);
      await ordered.api("/routes/erp/resume", { reason });
      const states = async (service) => (await service.jobs()).map(({ state }) => state);
      await expect.poll(() => states(ordered)).toEqual(["completed", "dead-lettered", "queued", "queued"]);
      expect([invoicesAt(sink), sink.mostAtOnce]).toEqual([[1, 2], 1]);

      const service = await change(ordered, configured(sink, ["crm"], ["erp"]), place);
      await expect.poll(() => states(service)).toEqual(["completed", "dead-lettered", "completed", "completed"]);
    });
  });

  test("a route that is said to be new starts with no memory", async () => {
    const { sink, service } = await start();
    await service.send("crm", { invoice: 1 });
    await service.idle();
    await CHANGES.reload(service, configured(sink, ["crm"], ["books", { new: true }]));
    await service.send("crm", { invoice: 1, again: true });
    await service.idle();
    expect(invoicesAt(sink)).toEqual([1, 1]);
  });

  test("no question is asked about a name with no memory, or about one that is not alike", async () => {
    const { sink, service } = await start();
    await CHANGES.reload(service, configured(sink, ["sales"], ["books"]));
    await service.send("sales", { invoice: 1 });
    await service.idle();
    await CHANGES.reload(service, configured(sink, ["sales"], ["mail", { key: undefined, target: { type: "pull" } }]));
    expect((await service.list("/routes")).map(({ name }) => name)).toEqual(["mail", "books"]);
  });

  test("a renaming waits for the call under way, and refuses no sender meanwhile", async () => {
    const { sink, service } = await start();
    let answer;
    sink.answer = () => new Promise((resolve) => (answer = resolve));
    await service.send("crm", { invoice: 1 });
    await expect.poll(() => sink.calls).toHaveLength(1);

    const renamed = configured(sink, ["sales", { formerly: "crm" }], ["books", { formerly: "erp" }]);
    const reloaded = CHANGES.reload(service, renamed);
    await expect.poll(async () => (await service.list("/routes"))[0].heldUntil).toBeTruthy();
    expect((await service.send("crm", { invoice: 2 })).status).toBe(202);
    sink.answer = () => 200;
    answer(200);
    await reloaded;
    await service.idle();
    const done = { source: "sales", route: "books", state: "completed", attempts: 1 };
    expect(await service.jobs()).toMatchObject([done, done]);
  });

  test("a reload that renames refuses no webhook", async () => {
    const { sink, service } = await start();
    const statuses = [];
    let isReloaded = false;
    async function keepSending(sender) {
      for (let n = 0; !isReloaded; n++)
        statuses.push((await service.send("crm", { invoice: `${sender}-${n}` })).status);
    }
    const sending = Promise.all([1, 2, 3, 4].map(keepSending));
    await expect.poll(() => statuses.length).toBeGreaterThan(20);
    await CHANGES.reload(service, configured(sink, ["sales", { formerly: "crm" }], ["books", { formerly: "erp" }]));
    isReloaded = true;
    await sending;
    await service.idle();

    expect(new Set(statuses)).toEqual(new Set([202]));
    expect([sink.calls.length, new Set(invoicesAt(sink)).size]).toEqual([statuses.length, statuses.length]);
  });

  test("a route can be renamed back, but not to a name with a history of its own", async () => {
    const { sink, service } = await start();
    const rename = (to, more) => CHANGES.reload(service, configured(sink, ["crm"], [to, more]));
    await service.send("crm", { invoice: 1 });
    await service.idle();
    await rename("books", { formerly: "erp" });
    await expect(rename("erp")).rejects.toThrow("formerly: books");
    await rename("erp", { formerly: "books" });
    expect(await service.jobs()).toMatchObject([{ route: "erp" }]);

    await rename("other", { new: true });
    await service.send("crm", { invoice: 2 });
    await service.idle();
    await expect(rename("erp", { formerly: "other" })).rejects.toThrow("has a history of its own");
  });

  test("a renamed handler's effects are still in its scope", async () => {
    const folder = temporaryFolder();
    const code = "export default (event, { once }) => once('welcome', () => event.eventId);";
    writeFileSync(join(folder, "handler.mjs"), code);
    const handled = (name, more) => ({
      sources: { crm: WEBHOOK },
      routes: { [name]: { source: "crm", target: { type: "handler", path: "./handler.mjs" }, ...more } },
    });
    const service = await runService(handled("mail"), { ...database.place(), folder });
    await service.send("crm", { eventId: "a" });
    await service.idle();
    await CHANGES.reload(service, handled("letters", { formerly: "mail" }));
    await service.send("crm", { eventId: "b" });
    await service.idle();
    expect(await service.list("/ledger")).toMatchObject([{ scope: "mail", key: "welcome", status: "done" }]);
  });

  test("a renaming that was killed half way is finished by the next start", async () => {
    const { sink, place, service: before } = await start();
    await before.send("crm", { invoice: 1 });
    await before.idle();
    await before.stop();

    const { store } = await openTestStore(place);
    await store.queue.accept(Array.from({ length: 4_500 }, () => anEvent({ jobs: [] })));
    const old = (await store.control.names.all()).find(({ name }) => name === "crm");
    const records = [
      { ...old, status: "moving", renamedTo: "sales" },
      { ...old, name: "sales" },
    ];
    await store.control.renaming.begin([{ kind: "source", from: "crm", to: "sales" }], records, []);
    await store.close();

    const service = await runService(configured(sink, ["sales", { formerly: "crm" }], ["erp"]), place);
    expect(await service.list("/events", { source: "sales" })).toHaveLength(4_501);
  });

  test("a backlog moves after its name has closed, starts no job meanwhile, and keeps its order", async () => {
    const { store, queue, clock } = await openTestStore(database.place());
    const ofSubject = (subject) => ({
      subject,
      version: null,
      values: null,
      loop: null,
      debounce: null,
      ordered: true,
    });
    const subjects = Array.from({ length: 1_500 }, (_, n) => String(n % 500));
    await queue.accept(subjects.map((subject) => anEvent({ subject, job: { subject: ofSubject(subject) } })));
    const [begun] = (await claim(queue, { maxStarts: 1 })).jobs;
    const next = { state: "waiting", wait: { for: "callback" }, delayMs: 1 };
    await queue.settle({ ...begun, outcome: { kind: "pending", detail: "It is to call back." }, next });
    clock.advance(1);

    const move = { kind: "route", from: "erp", to: "books" };
    await store.control.renaming.begin([move], [{ kind: "route", name: "erp", renamedTo: "books" }], ["erp", "books"]);
    const routes = await Promise.all([1, 501, 1_001, 2].map(async (id) => (await store.history.jobs.find(id)).route));
    expect(routes).toEqual(["books", "books", "books", "erp"]);
    expect((await claim(queue)).jobs).toEqual([]);

    await store.control.renaming.finish(move);
    const { jobs } = await claim(queue, { route: "books", concurrency: 1_500 });
    expect(jobs.map(({ jobId }) => jobId).sort((a, b) => a - b)).toEqual(subjects.slice(0, 500).map((_, n) => n + 1));
    expect(await allJobs(store, { route: "erp" })).toEqual([]);
  });
});

test.runIf(hasPostgres)("a node that still has the old name stores nothing under it", async () => {
  const [sink, place] = [await startSink(), { databaseUrl: newSchemaUrl() }];
  const [first, second] = [
    await runService(configured(sink, ["crm"], ["erp"]), place),
    await runService(configured(sink, ["crm"], ["erp"]), place),
  ];
  await first.send("crm", { invoice: 1 });
  await first.idle();
  const renamed = configured(sink, ["crm"], ["books", { formerly: "erp" }]);
  await CHANGES.reload(first, renamed);
  expect(await second.send("crm", { invoice: 1, again: 1 })).toMatchObject({
    status: 503,
    body: { code: "name-closed" },
  });

  await CHANGES.reload(second, renamed);
  expect((await second.send("crm", { invoice: 1, again: 1 })).status).toBe(202);
  expect(await second.jobs()).toMatchObject([{ route: "books" }]);
});

test.each([
  [{ formerly: "erp" }, "is still in the file"],
  [{ formerly: "old", new: true }, "both new and renamed"],
])("a formerly that cannot be true is an error of the configuration: %j", async (settings, words) => {
  await expect(runService(configured(await startSink(), ["crm"], ["erp", settings]))).rejects.toThrow(words);
});
