import { describe, expect, test } from "vitest";
import { oneRoute, writeConfiguration } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { runRoute } from "./route.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const BY_INVOICE = { key: "@triggerBody()?['invoice']" };
/** The target refuses an order with a negative total, and answers as an event's `answer` says. */
const asAnErp = ({ text }) => JSON.parse(text).answer ?? (JSON.parse(text).total < 0 ? 422 : 200);

async function runErp(database, route, source) {
  const running = await runRoute(database, route, { repeats: undefined, ...source });
  const { service, sink, resultsOf } = running;
  sink.answer = asAnErp;
  const settled = async (...events) => {
    for (const event of events) {
      await resultsOf(event);
      await service.idle();
    }
  };
  const ends = async () =>
    (await service.jobs()).map(({ state, reason }) => (state === "dead-lettered" ? reason : state));
  const decide = async (action, more) => {
    const { body } = await service.api(`/dead-letters/${action}`, { filter: {}, reason: "Checked", ...more });
    await service.idle();
    return body;
  };
  const idempotencyKeys = () => sink.calls.map(({ headers }) => headers["idempotency-key"]);
  return { ...running, settled, ends, decide, idempotencyKeys };
}

describe.each(databases)("a key guards an effect, on $name", (database) => {
  test.each([
    ["a new id", [{ eventId: "a" }, { eventId: "b" }]],
    ["the same guessed id", [{ eventId: "a" }, { eventId: "a" }]],
    ["no id", [{}, {}]],
  ])("a rejected order that is corrected and sent again with %s runs, once", async (_, [first, second]) => {
    const { settled, ends, delivered } = await runErp(database, BY_INVOICE);
    const corrected = { ...second, invoice: "FV-100", total: 5 };
    await settled({ ...first, invoice: "FV-100", total: -5 }, corrected, corrected, { invoice: "FV-100", total: 6 });

    expect(delivered("total")).toEqual([-5, 5]);
    expect(await ends()).toEqual(["superseded", "completed"]);
  });

  test("the correction passes changed, as the rejected values never arrived", async () => {
    const { settled, delivered } = await runErp(database, { ...BY_INVOICE, changed: "status", ordered: true });
    await settled({ invoice: 1, status: "approved", total: -5 }, { invoice: 1, status: "approved", total: 5 });
    expect(delivered("total")).toEqual([-5, 5]);
  });

  test("of twenty corrections at once, one runs", async () => {
    const { service, settled, delivered } = await runErp(database, BY_INVOICE);
    await settled({ invoice: 1, total: -5 });
    await Promise.all(Array.from({ length: 20 }, (_, n) => service.send("in", { eventId: n, invoice: 1, total: 5 })));
    await service.idle();
    expect(delivered("total")).toEqual([-5, 5]);
  });

  test("a job in doubt keeps its key, even once it is discarded", async () => {
    const { settled, resultsOf, decide } = await runErp(database, BY_INVOICE);
    await settled({ invoice: 1, answer: 504 });
    expect(await resultsOf({ invoice: 1, total: 5 })).toEqual(["duplicate"]);
    expect(await decide("discard")).toMatchObject({ count: 1 });
    expect(await resultsOf({ invoice: 1, total: 6 })).toEqual(["duplicate"]);
  });

  test("a job keeps its key after a redirect that may point to its result, and after no other", async () => {
    const { settled, resultsOf } = await runErp(database, BY_INVOICE);
    const statuses = [301, 302, 303, 307];
    await settled(...statuses.map((answer) => ({ invoice: answer, answer })));
    expect(await resultsOf(...statuses.map((invoice) => ({ invoice })))).toEqual([
      "job",
      "duplicate",
      "duplicate",
      "job",
    ]);
  });

  test("a job whose earlier attempt is in doubt keeps its key, whatever its last one met", async () => {
    const route = { ...BY_INVOICE, target: { idempotent: true } };
    const { service, sink, resultsOf, untilCalls, ends } = await runErp(database, route);
    sink.answer = () => (sink.calls.length === 1 ? 504 : 409);
    await resultsOf({ invoice: 1 });
    await untilCalls(2);
    await service.idle();

    expect(await ends()).toEqual(["rejected"]);
    expect(await resultsOf({ invoice: 1, total: 5 })).toEqual(["duplicate"]);
  });

  test("a discarded job frees its key, unless the operator blocks it", async () => {
    const { settled, resultsOf, decide } = await runErp(database, BY_INVOICE);
    await settled({ invoice: 1, total: -5 }, { invoice: 2, total: -5 });
    await decide("discard", { filter: { key: "1" } });
    await decide("discard", { filter: { key: "2" }, blockKey: true });
    expect(await resultsOf({ invoice: 1, total: 5 }, { invoice: 2, total: 5 })).toEqual(["job", "duplicate"]);
  });

  test("the correction of a discarded job passes changed, unless a later job has brought those values", async () => {
    const { settled, resultsOf, decide } = await runErp(database, { ...BY_INVOICE, changed: "status" });
    const order = (entityId, invoice, status, total) => ({ entityId, invoice, status, total });
    await settled(order("a", 1, "approved", -5), order("b", 2, "draft", -5), order("b", 3, "approved", 5));
    await decide("discard");
    expect(await resultsOf(order("a", 1, "approved", 5), order("b", 2, "approved", 5))).toEqual(["job", "filtered"]);
  });

  test("correcting FV-100 to FV-101 frees FV-100, and each has an idempotency key of its own", async () => {
    const { settled, resultsOf, decide, delivered, idempotencyKeys } = await runErp(database, BY_INVOICE);
    await settled({ invoice: "FV-100", total: -5 });
    await decide("reprocess", { filter: { ids: [1] }, body: { invoice: "FV-101", total: 5 } });
    await settled({ invoice: "FV-100", total: 7 });

    expect(delivered("invoice")).toEqual(["FV-100", "FV-101", "FV-100"]);
    const [rejected, corrected, real] = idempotencyKeys();
    expect([real === rejected, corrected === real]).toEqual([true, false]);
    expect(await resultsOf({ invoice: "FV-101", total: 9 })).toEqual(["duplicate"]);
  });

  test("correcting a job in doubt to another key leaves both keys held", async () => {
    const { settled, resultsOf, decide } = await runErp(database, BY_INVOICE);
    await settled({ invoice: "FV-100", answer: 504 });
    await decide("reprocess", { filter: { ids: [1], reason: "outcome-unknown" }, body: { invoice: "FV-101" } });
    expect(await resultsOf({ invoice: "FV-100" }, { invoice: "FV-101", n: 2 })).toEqual(["duplicate", "duplicate"]);
  });

  test("ids and keys are remembered for as long as history, unless a window is written", async () => {
    const usual = await runErp(database, BY_INVOICE);
    const short = await runErp(database, { ...BY_INVOICE, keepKeys: "1d" }, { dedupe: "1d" });
    const found = [];
    for (const { settled, clock, resultsOf } of [usual, short]) {
      await settled({ eventId: "a", invoice: 1 }, { eventId: "b", invoice: 2 });
      clock.jump(89 * DAY);
      found.push(await resultsOf({ eventId: "a", invoice: 1 }, { eventId: "c", invoice: 2 }));
    }
    expect(found).toEqual([
      ["repeat", "duplicate"],
      ["job", "job"],
    ]);
  });
});

describe.each(databases)("an id that comes again with other content, on $name", (database) => {
  const [first, other] = [1, 2].map((total) => ({ eventId: "a", total }));

  test("is a conflict if it was guessed, and a repeat of either content is a duplicate", async () => {
    const { resultsOf } = await runErp(database);
    expect(await resultsOf(first, other, first, other)).toEqual(["job", "conflict", "repeat", "repeat"]);
  });

  test("is a duplicate if only the spacing and the order of keys differ", async () => {
    const { resultsOf } = await runErp(database);
    const spellings = ['"eventId":"a","total":9007199254740993', ' "total": 9007199254740993,\n"eventId": "a"'];
    expect(await resultsOf(...spellings, '"eventId":"a","total":9007199254740992')).toEqual([
      "job",
      "repeat",
      "conflict",
    ]);
  });

  test("is a conflict among the items of one batch too", async () => {
    const { service, ends } = await runErp(database, {}, { splitOn: "@triggerBody()" });
    await service.send("in", [first, other, other, first]);
    await service.idle();
    expect(await ends()).toEqual(["completed", "conflict"]);
    expect((await service.list("/events")).map(({ duplicateOf }) => duplicateOf)).toEqual([null, null, 2, 1]);
  });

  test("is a duplicate if the key says so", async () => {
    const { resultsOf } = await runErp(database, { key: "@triggerBody()?['eventId']" });
    expect(await resultsOf(first, other)).toEqual(["job", "duplicate"]);
  });

  test("is still told from a repeat once the first payload is erased", async () => {
    const { service, settled, resultsOf } = await runErp(database);
    await settled(first);
    await service.api("/erase", { subject: "7", reason: "Asked for" });
    expect((await service.api("/events/1/body")).status).toBe(410);
    expect(await resultsOf(first, other)).toEqual(["repeat", "conflict"]);
  });

  test("runs when a person reprocesses the conflict on purpose, under another idempotency key", async () => {
    const { settled, decide, idempotencyKeys } = await runErp(database);
    await settled(first, other);
    expect(await decide("reprocess")).toMatchObject({ count: 0, skipped: 1 });
    expect(await decide("reprocess", { filter: { reason: "conflict" } })).toMatchObject({ count: 1 });
    expect(new Set(idempotencyKeys()).size).toBe(2);
  });

  test("is a duplicate if the id is declared, or the sender's convention", async () => {
    const declared = await runErp(database, {}, { id: "@triggerBody()?['eventId']" });
    await declared.settled(first);
    expect(await declared.resultsOf(other)).toEqual(["repeat"]);

    const { service, delivered } = await runErp(database);
    for (const total of [1, 2]) await service.send("in", { total }, { "idempotency-key": "k" });
    await service.idle();
    expect(delivered("total")).toEqual([1]);
  });

  test("corrects a declared id's event that was rejected, once", async () => {
    const { settled, ends, delivered } = await runErp(database, {}, { id: "@triggerBody()?['invoice']" });
    const totals = [-5, -5, 5, 5, -5, 6];
    await settled(...totals.map((total) => ({ invoice: 1, total })));
    expect(delivered("total")).toEqual([-5, 5]);
    expect(await ends()).toEqual(["superseded", "completed"]);
  });

  test("corrects an invalid event that came in the same batch", async () => {
    const source = { id: "@triggerBody()?['invoice']", splitOn: "@triggerBody()" };
    const { service, ends } = await runErp(database, { when: "@greater(triggerBody()['total'], 0)" }, source);
    await service.send("in", [{ invoice: 1 }, { invoice: 1, total: 5 }]);
    await service.idle();
    expect(await ends()).toEqual(["superseded", "completed"]);
  });

  test("gets a waiting sender the correction's answer, and not the refusal before it", async () => {
    const { service } = await runErp(database, {}, { id: "@triggerBody()?['invoice']", reply: { route: "out" } });
    const statuses = [];
    for (const total of [-5, 5, 6]) statuses.push((await service.send("in", { invoice: 1, total })).status);
    expect(statuses).toEqual([422, 200, 200]);
  });
});

describe.each(databases)("the same content with no id and no key, on $name", (database) => {
  test("is a conflict within an hour of its last coming, and new after that", async () => {
    const { resultsOf, clock } = await runErp(database);
    const found = [];
    for (const afterMs of [0, HOUR - 1, HOUR - 1, HOUR]) {
      clock.jump(afterMs);
      found.push(...(await resultsOf({ total: 1 })));
    }
    expect(found).toEqual(["job", "conflict", "conflict", "job"]);
  });

  test("runs once when it comes twenty times at once", async () => {
    const { service, sink } = await runErp(database);
    await Promise.all(Array.from({ length: 20 }, () => service.send("in", { total: 1 })));
    await service.idle();
    expect(sink.calls).toHaveLength(1);
    expect(await service.jobs({ reason: "conflict" })).toHaveLength(19);
  });

  test("is no conflict under another query", async () => {
    const { service, ends } = await runErp(database);
    for (const order of [1, 2]) await service.send(`in?order=${order}`, {});
    await service.idle();
    expect(await ends()).toEqual(["completed", "completed"]);
  });

  test.each([
    ["runs if repeats are wanted", {}, { repeats: true }, "job"],
    ["is a duplicate by its fingerprint", {}, { fingerprint: true }, "repeat"],
    ["is filtered by changed", { changed: "total" }, {}, "filtered"],
    ["supersedes the first under debounce", { debounce: "1m" }, {}, "job"],
  ])("%s", async (_, route, source, expected) => {
    const { resultsOf } = await runErp(database, route, source);
    expect(await resultsOf({ total: 1 }, { total: 1 })).toEqual(["job", expected]);
  });
});

describe.each(databases)("a possible repeat that is invalid too, on $name", (database) => {
  test.each([
    ["the same content", {}, [{}, {}]],
    ["a reused id", { ordered: true }, [1, 2].map((sent) => ({ eventId: "a", sent }))],
  ])("is left out when the rest are reprocessed: %s", async (_, route, events) => {
    const faulty = { ...route, when: "@triggerBody()['missing']" };
    const { service, sink, settled, ends, decide, idempotencyKeys } = await runErp(database, faulty);
    await settled(...events);
    expect(await ends()).toEqual(["invalid", "invalid"]);

    writeConfiguration(service.folder, oneRoute(sink, route));
    await service.reload("ann");
    expect(await decide("reprocess")).toMatchObject({ count: 1, skipped: 1 });
    expect(await decide("reprocess", { filter: { ids: [2] } })).toMatchObject({ count: 1 });
    expect(new Set(idempotencyKeys()).size).toBe(2);
  });
});

describe.each(databases)("explain, on $name", (database) => {
  test.each([
    ["a takeover", BY_INVOICE, { invoice: 1, total: -5 }, { invoice: 1, total: 5 }, "pass", /takes over the key/],
    ["a reused id", {}, { eventId: "a", total: 1 }, { eventId: "a", total: 2 }, "conflict", /same eventId/],
    ["the same content", {}, { total: 1 }, { total: 1 }, "conflict", /repeats: true/],
  ])("foretells %s", async (_, route, first, second, verdict, words) => {
    const { service, settled } = await runErp(database, route);
    await settled(first);
    const { body } = await service.api("/explain", { source: "in", body: JSON.stringify({ entityId: 7, ...second }) });
    expect(body).toMatchObject({ duplicateOf: null, routes: [{ verdict }] });
    expect(body.routes[0].gates.at(-1).detail).toMatch(words);
  });
});

describe.each(databases)("a declared id in a batch on $name", (database) => {
  const HEADER = "triggerOutputs()?['headers']?['x-batch']";
  const items = [{ n: 1 }, { n: 2 }, { n: 2, total: 5 }];

  test.each([
    [`@${HEADER}`, ["b", "b#1", "b#2"]],
    [`@coalesce(triggerBody()?['id'], ${HEADER})`, ["b", "b#1", "b#2"]],
    [`@{${HEADER}}-@{triggerBody()['n']}`, ["b-1", "b-2"]],
  ])("%s runs the items %j, once however often the batch comes", async (id, ids) => {
    const { service } = await runErp(database, {}, { id, splitOn: "@triggerBody()" });
    await service.send("in", items, { "x-batch": "b" });
    await service.send("in", items, { "x-batch": "b" });
    await service.idle();
    expect(await service.jobs()).toMatchObject(ids.map((eventId) => ({ eventId, state: "completed" })));
  });
});
