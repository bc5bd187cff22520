import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sortableVersion } from "../../../src/wdl/rows/versions.ts";
import { databases } from "../../support/stores.ts";
import { runRoute } from "./route.ts";

const GUID = "5d0c7c1e-9a3b-4f6e-8b21-0a1b2c3d4e5f";

describe.each(databases)("dropStale, on $name", (database) => {
  test("an event with a lower version is dropped, and one whose version cannot be compared is held", async () => {
    const { resultsOf } = await runRoute(database, { dropStale: true });
    const pairs = [
      [10, 9, "filtered"],
      [9, 10, "job"],
      [10, "010.0", "job"],
      [1.5, 1.25, "filtered"],
      [1.5, 1, "filtered"],
      ["9007199254740993", "9007199254740992", "filtered"],
      ["2026-03-01T10:00:00Z", "2026-03-01T11:00:00+02:00", "filtered"],
      ["2026-03-01T10:00:00.0000002Z", "2026-03-01T10:00:00.0000001Z", "filtered"],
      ["2026-03-01T10:00:00Z", "2026-03-01T10:00:00.5Z", "job"],
      ["Mon, 02 Mar 2026 10:00:00 GMT", "2026-03-01", "filtered"],
      ['W/"41"', 'W/"9"', "filtered"],
      ['W/"9"', '"41"', "job"],
      [41, 'W/"40"', "filtered"],
      [`"{${GUID}},12"`, `"{${GUID}},3"`, "filtered"],
      [5, 'W/"JzQ0O2Vz"', "invalid"],
      [5, "1e5", "invalid"],
      [5, "1.1.30", "invalid"],
      [5, -1, "invalid"],
      ["2026-03-01", 1, "invalid"],
      [5, null, "invalid"],
    ];
    for (const [entityId, [first, second, expected]] of pairs.entries()) {
      const found = await resultsOf({ entityId, version: first }, { entityId, version: second });
      expect(found, `${first}, then ${second}`).toEqual(["job", expected]);
    }
  });

  test("the highest version is kept through filtered events and those without one", async () => {
    const { resultsOf } = await runRoute(database, { dropStale: true, filter: "skip ne true" });
    const events = [{ version: 1 }, { version: 5, skip: true }, {}, { version: 3 }, { version: 4 }];
    expect(await resultsOf(...events)).toEqual(["job", "filtered", "invalid", "filtered", "filtered"]);
  });

  test("a deletion needs no version", async () => {
    const { resultsOf } = await runRoute(database, { dropStale: true });
    expect(await resultsOf({ version: 5 }, { eventType: "deleted" })).toEqual(["job", "job"]);
  });

  test("a lower version after a deletion is held, as its subject may have been made again", async () => {
    const { service, resultsOf } = await runRoute(database, { dropStale: true });
    const found = await resultsOf({ version: 5 }, { eventType: "deleted" }, { version: 1 }, { version: 2 });
    expect(found).toEqual(["job", "job", "invalid", "invalid"]);

    await service.api("/dead-letters/reprocess", { filter: { ids: [4] }, reason: "It is a new item" });
    expect(await resultsOf({ version: 3 }, { version: 2 })).toEqual(["job", "filtered"]);
  });

  test("a deleted subject that comes back with its version goes on from there", async () => {
    const { resultsOf } = await runRoute(database, { dropStale: true });
    const deletion = (version) => ({ eventType: "deleted", version });
    const found = await resultsOf(deletion(5), deletion(4), { version: 5 }, { version: 4 });
    expect(found).toEqual(["job", "filtered", "job", "filtered"]);
  });

  test("another kind of version counts only once a person has let one through", async () => {
    const { service, resultsOf } = await runRoute(database, { dropStale: true });
    const found = await resultsOf({ version: 5 }, { version: "2026-03-01" }, { version: "2026-03-02" }, { version: 4 });
    expect(found).toEqual(["job", "invalid", "invalid", "filtered"]);

    await service.api("/dead-letters/reprocess", { filter: { ids: [3] }, reason: "The sender now gives times" });
    expect(await resultsOf({ version: "2026-03-04" }, { version: "2026-03-03" })).toEqual(["job", "filtered"]);
  });

  test("versions that race reach an ordered target rising, and the highest always does", async () => {
    const { service, delivered } = await runRoute(database, { dropStale: true, ordered: true });
    const versions = Array.from({ length: 31 }, (_, n) => (n * 7) % 31);
    await Promise.all(versions.map((version) => service.send("in", { entityId: 7, version })));
    await service.idle();

    expect(delivered("version")).toEqual(delivered("version").toSorted((a, b) => a - b));
    expect(delivered("version").at(-1)).toBe(30);
  });
});

test("numbers sort as text in the order of their values", () => {
  const thousandths = fc.oneof(fc.bigInt(0n, 20_000n), fc.bigInt(0n, 10n ** 30n));
  const sortable = (n) => sortableVersion(`${n / 1_000n}.${String(n % 1_000n).padStart(3, "0")}`);
  fc.assert(
    fc.property(thousandths, thousandths, (a, b) => {
      expect(sortable(a) < sortable(b)).toBe(a < b);
    }),
  );
});

test("a version with a very long run of zeros keeps its order", () => {
  const zeros = "0".repeat(1_000_000);

  expect(sortableVersion(`1.${zeros}1${zeros}`)).toBe(`n0011.${zeros}1`);
});
