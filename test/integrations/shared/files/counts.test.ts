import { expect, test } from "vitest";
import { scrape } from "../../../operations/metrics/scrape.ts";
import { databases } from "../../../support/stores.ts";
import { anInbox, BY_DEFAULT } from "./inbox.ts";

test.each(databases)("on $name, done and failed files have one count everywhere", async ({ place }) => {
  const source = { ...BY_DEFAULT, maxSize: "1KB", onDone: { moveTo: "./done" }, onFailed: { moveTo: "./failed" } };
  const route = { key: "@triggerBody()?['hash']", when: "@not(equals(triggerBody()?['name'], 'filtered.json'))" };
  const answer = ({ text }) => (text.includes("rejected") ? 400 : text.includes("doubt") ? 504 : 200);
  const before = `for name in good filtered rejected doubt; do echo "[\\"$name\\"]" > $name.json; done; seq 1000 > big.bin`;
  const inbox = await anInbox(source, { place: place(), route, answer, before });
  await inbox.eventually(inbox.counts).toMatchObject({ taken: 5, inProgress: 0 });
  inbox.sh("cp ../done/good.json copy.json; cp ../failed/doubt.json again.json");
  await inbox.eventually(inbox.counts).toMatchObject({ taken: 7, inProgress: 0 });
  inbox.sink.answer = () => 200;
  await inbox.service.api("/dead-letters/reprocess", { filter: { reason: "rejected" }, reason: "Fixed" });
  await inbox.service.idle();
  await inbox.start();

  const [counts, listed, { samples }] = [await inbox.counts(), await inbox.list(), await scrape(inbox.service)];
  const everywhere = (state) => [
    counts[state],
    listed.filter((file) => file.state === state).length,
    samples[`onceflow_files_${state}_total source=in`],
    inbox.files(state === "left" ? "inbox" : state).length,
  ];
  expect(["done", "failed", "left"].map(everywhere)).toEqual([Array(4).fill(3), Array(4).fill(3), Array(4).fill(1)]);
});
