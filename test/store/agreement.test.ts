// The rules are the same on both databases, but PostgreSQL loads rows in rounds, writes them as arrays, and has rival
// nodes.
import fc from "fast-check";
import { sql as raw } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { openBackend } from "../../src/store/open.ts";
import { connect } from "../../src/store/sqlite/connection.ts";
import { hasPostgres, newSchemaUrl } from "../support/postgres.ts";
import { contentsOf, histories, inCommits, play } from "./histories.ts";

test
  .runIf(hasPostgres)
  .for(fc.sample(histories, { seed: 2, numRuns: 20, unbiased: true }).map((history, n) => ({ history, n })))(
  "two nodes on PostgreSQL give the answers and leave the rows that SQLite does, in history $n",
  async ({ history, n }) => {
    const sqlite = connect(":memory:");
    onTestFinished(() => sqlite.close());
    const played = await play(history, sqlite);

    let time;
    const place = { databaseUrl: newSchemaUrl(), clock: { now: () => time, after: () => () => {} } };
    const nodes = [await openBackend(place), await openBackend(place)];
    onTestFinished(() => Promise.all(nodes.map((node) => node.close())));
    const answers = [];
    for (const [index, { now, commands }] of inCommits(played, [1 + (n % 7), 1, 4]).entries()) {
      time = now;
      answers.push(...(await nodes[index % 5 < 3 ? 0 : 1].commit(commands)));
    }

    expect(answers).toEqual(played.map(({ answer }) => answer));
    expect(
      await nodes[0].transact((sql) => contentsOf(async (text) => (await raw.raw(text).execute(sql)).rows)),
    ).toEqual(await contentsOf(async (text) => (await sqlite.query(text, [])).rows));
  },
);
