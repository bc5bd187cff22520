import { expect, test } from "vitest";
import { aDrive } from "./fixture.ts";

function fill(drive, folder, count) {
  for (let file = 0; file < count; file++) drive.write(`${folder}/${file}.json`, "{}");
}

test("a drive with more than 100 files asks, and skipping them loses none that came or changed meanwhile", async () => {
  const fixture = await aDrive();
  fill(fixture.drive, "Old", 101);
  await fixture.start();
  await fixture.eventually(fixture.concerns).toContain("101 items");
  fixture.drive.write("Old/7.json", "[7]");
  fixture.drive.write("new.json", "{}");
  await fixture.start();
  await fixture.expectChanges();

  await fixture.service.api("/sources/in/skip", { reason: "History" });
  await fixture.expectChanges("updated Old/7.json", "created new.json");
});

test("files that the source does not take are not counted, until a new folder brings them into view", async () => {
  const fixture = await aDrive({ folder: "In/New", calls: { limit: 10_000, per: "1s" } });
  fill(fixture.drive, "In/New", 1);
  fill(fixture.drive, "In/Old", 101);
  await fixture.start();
  await fixture.expectChanges("created 0.json");

  await fixture.start({ folder: "In" });
  await fixture.eventually(fixture.concerns).toContain("101 items");
  await fixture.service.api("/sources/in/deliver", { reason: "They are work" });
  await fixture.eventually(fixture.changes).toHaveLength(101);
  expect(fixture.changes().filter((change) => !change.startsWith("created Old/"))).toEqual([]);
});
