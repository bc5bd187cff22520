import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { runRoute } from "./route.ts";

const [, GUIDE] = /^```yaml\n(sources:.*?)^```/ms.exec(readFileSync("docs/guides/loops.md", "utf8"));
const ROBOT = "5d0c7c1e-9a3b-4f6e-8b21-0a1b2c3d4e5f";
const LOOP = { limit: 2, per: "1m" };

/**
 * Runs the guide's configuration with a table that reports every write, and a flow that writes to the table as
 * `flowUser`.
 */
async function runGuide(database, flowUser) {
  const flow = await startSink();
  const env = { RELAY_TOKEN: "a long random text", FLOW_URL: flow.url, FLOW_USER_ID: ROBOT };
  const service = await runService(GUIDE, { ...database.place(), env });
  const row = { accountid: "a1", versionnumber: 0, statecode: 0, creditlimit: 0 };
  const write = (user, columns) => {
    Object.assign(row, columns, { versionnumber: row.versionnumber + 1, _modifiedby_value: user });
    return service.send("accounts", row, { "x-relay-token": env.RELAY_TOKEN });
  };
  flow.answer = async () => (await write(flowUser, { creditlimit: row.creditlimit + 1 })) && 200;
  return { service, flow, write };
}

describe.each(databases)("loops, on $name", (database) => {
  test("one edit in a source that echoes every write gives one run, and the echo is logged as filtered", async () => {
    const { service, flow, write } = await runGuide(database, ROBOT.toUpperCase());
    await write("a-person", { creditlimit: 500 });
    await service.idle();

    expect(flow.calls).toHaveLength(1);
    expect(await service.list("/events")).toHaveLength(2);
    expect(service.logs.filter(({ msg }) => msg === "event filtered")).toHaveLength(1);
  });

  test("with the actor's mark removed, the breaker stops the loop", async () => {
    const { service, flow, write } = await runGuide(database, undefined);
    await write("a-person", { creditlimit: 500 });
    await service.idle();

    expect(flow.calls).toHaveLength(5);
    expect(await service.list("/dead-letters")).toMatchObject([{ reason: "loop", subject: "a1" }]);
  });

  test("the limit is for each subject, and its window slides", async () => {
    const { clock, resultsOf } = await runRoute(database, { loop: LOOP, delay: "1h" });
    await resultsOf({});
    clock.jump(40_000);
    expect(await resultsOf({}, {}, { entityId: 8 })).toEqual(["job", "loop", "job"]);
    clock.jump(20_000);
    expect(await resultsOf({}, {})).toEqual(["job", "loop"]);
  });

  test("events that make no job do not count", async () => {
    const { resultsOf } = await runRoute(database, { loop: LOOP, changed: "status" });
    const events = [..."AAABC"].map((status) => ({ status }));
    expect(await resultsOf(...events)).toEqual(["job", "filtered", "filtered", "job", "loop"]);
  });

  test("racing events cannot pass the limit", async () => {
    const { service } = await runRoute(database, { loop: LOOP });
    await Promise.all(Array.from({ length: 30 }, () => service.send("in", { entityId: 7 })));
    expect(await service.jobs({ reason: "loop" })).toHaveLength(28);
  });

  test("a person can let a stopped job run", async () => {
    const { service, resultsOf, untilCalls } = await runRoute(database, { loop: LOOP, ordered: true });
    await resultsOf({}, {}, {});
    await service.api("/dead-letters/reprocess", { filter: { reason: "loop" }, reason: "It was an import" });
    await untilCalls(3);
  });
});
