import { expect, test } from "vitest";
import { VirtualClock } from "../../../../src/core/virtual-clock.ts";
import { connector } from "../../../support/flows.ts";
import { simulation } from "./simulation.ts";

const effect = { "body/scope": "mail", "body/key": 17, "body/owner": "first" };
const actions = {
  Claim: connector("contoso-5fonceflow", "ClaimEffect", effect),
  Complete: connector("contoso-5fonceflow", "CompleteEffect", { ...effect, "body/result": { sent: true } }),
  Ask: {
    type: "Http",
    inputs: {
      method: "POST",
      uri: "https://onceflow.example.com/api/v1/ledger/claim",
      body: { scope: "mail", key: "17", owner: "second" },
    },
  },
};

test("the connector and HTTP meet one ledger, which waits for nothing that virtual time cannot see", async () => {
  const { call, systems } = simulation({ actions });
  const [first, second] = await new VirtualClock(0).drive(Promise.all([call("Claim"), call("Ask")]));
  expect(first).toMatchObject({ isChanged: true, body: { status: "claimed" } });
  expect(second).toMatchObject({ isChanged: false, body: { status: "in-progress" } });
  await call("Complete");
  expect((await call("Ask")).body).toEqual({ status: "done", result: { sent: true } });
  expect(systems.hasOpenClaims()).toBe(false);
});

test("a claim runs out by the play's clock, and is then left to a person", async () => {
  const { call, clock, systems } = simulation({ actions });
  await call("Claim", { "body/ttl": "1m" });
  clock.now += 60_000;
  expect((await call("Ask")).body.status).toBe("outcome-unknown");
  expect(systems.hasOpenClaims()).toBe(true);
});

test("it refuses as the service does", async () => {
  const { call } = simulation({ actions });
  expect(await call("Claim", { "body/key": "" })).toMatchObject({ status: 400, body: { code: "bad-request" } });
  expect(await call("Complete")).toMatchObject({ status: 409, body: { code: "not-claimed" } });
});
