import { expect, test } from "vitest";
import { GroupCommit } from "../../../src/store/commit/group-commit.ts";
import { storeUnavailable } from "../../../src/store/problems.ts";
import { aJob, anEvent } from "../../support/stores.ts";

const accepting = (name, jobs = 1) => ({
  verb: "accept",
  input: { name, events: [anEvent({ jobs: Array.from({ length: jobs }, () => aJob()) })] },
});
const other = (name) => ({ verb: "settle", input: { name } });

/** A group commit that answers each command with its name, unless `check` throws for that commit. */
function grouping({ beforeClose = () => {}, check = () => {} } = {}) {
  const commits = [];
  const group = new GroupCommit(async (commands) => {
    const names = commands.map(({ input }) => input.name);
    commits.push(names);
    check(names);
    return names.map((name) => (name === "refused" ? { refusal: { code: name } } : { output: name }));
  }, beforeClose);
  return { group, commits };
}

test("a large group of senders is spread over commits in order", async () => {
  const { group, commits } = grouping();
  const numbers = Array.from({ length: 40 }, (_, n) => n + 1);

  expect(await Promise.all(numbers.map((n) => group.add(accepting(n))))).toEqual(numbers);
  expect(commits).toEqual([numbers.slice(0, 20), numbers.slice(20)]);
});

test("what is added just before closing ends that very commit, even while others are left waiting", async () => {
  const { group, commits } = grouping({ beforeClose: () => void group.add(other("claim")) });
  await Promise.all([group.add(accepting("large", 10_000)), group.add(accepting("small"))]);

  expect(commits).toEqual([
    ["large", "claim"],
    ["small", "claim"],
  ]);
});

test("renewals and settlements do not wait behind a line of large batches", async () => {
  const { group, commits } = grouping();
  const batches = ["first", "second", "third"].map((name) => accepting(name, 10_000));
  await Promise.all([...batches, other("settlement")].map((command) => group.add(command)));

  expect(commits).toEqual([["first", "settlement"], ["second"], ["third"]]);
});

test("an empty commit can be opened, and commits nothing if nothing is added", async () => {
  let calls = 0;
  const { group, commits } = grouping({ beforeClose: () => calls++ });
  group.open();
  await group.drained();

  expect([calls, commits]).toEqual([1, []]);
});

test("a command that is refused, or that breaks its commit, fails no other", async () => {
  const check = (names) => {
    if (names.includes("faulty")) throw new Error("faulty");
  };
  const { group } = grouping({ check });
  const results = await Promise.allSettled(["one", "faulty", "refused", "two"].map((name) => group.add(other(name))));

  expect(results.map(({ value, reason }) => value ?? reason.code ?? reason.message)).toEqual([
    "one",
    "faulty",
    "refused",
    "two",
  ]);
});

test("a commit whose answer was lost is not made again", async () => {
  const { group, commits } = grouping({
    check() {
      throw storeUnavailable("the answer was lost");
    },
  });
  const results = await Promise.allSettled([group.add(other("one")), group.add(other("two"))]);

  expect(results.map(({ reason }) => reason.code)).toEqual(["store-unavailable", "store-unavailable"]);
  expect(commits).toEqual([["one", "two"]]);
});
