import { expect, test } from "vitest";
import { aDrive } from "./scene.ts";

function fill(drive, folder, count) {
  for (let file = 0; file < count; file++) drive.write(`${folder}/${file}.json`, "{}");
}

test("a drive with more than 100 files asks, and skipping them loses none that came or changed meanwhile", async () => {
  const scene = await aDrive();
  fill(scene.drive, "Old", 101);
  await scene.start();
  await scene.inTime(scene.concerns).toContain("101 items");
  scene.drive.write("Old/7.json", "[7]");
  scene.drive.write("new.json", "{}");
  await scene.start();
  await scene.expectChanges();

  await scene.service.api("/sources/in/skip", { reason: "History" });
  await scene.expectChanges("updated Old/7.json", "created new.json");
});

test("files that the source does not take are not counted, until a new folder brings them into view", async () => {
  const scene = await aDrive({ folder: "In/New", calls: { limit: 10_000, per: "1s" } });
  fill(scene.drive, "In/New", 1);
  fill(scene.drive, "In/Old", 101);
  await scene.start();
  await scene.expectChanges("created 0.json");

  await scene.start({ folder: "In" });
  await scene.inTime(scene.concerns).toContain("101 items");
  await scene.service.api("/sources/in/deliver", { reason: "They are work" });
  await scene.inTime(scene.changes).toHaveLength(101);
  expect(scene.changes().filter((change) => !change.startsWith("created Old/"))).toEqual([]);
});
