import { expect, test } from "vitest";
import { BY_EVALUATION, runningAlertFixture } from "../alerts/fixture.ts";
import { onceflow } from "../upkeep/support.ts";

test.each([
  ["works", 200, {}, /running$/m],
  ["keeps failing", 503, { retry: { delay: "5m" } }, /failing: The target of erp is failing/],
  ["has no consumer", 200, { target: { type: "pull" } }, /stalled: .*no consumer/],
  ["has a dead letter", 400, {}, /needs attention$/m],
  ["cannot keep its order", 202, { ordered: true }, /paused since .*: The target answered 202/],
])("the command line gives the status of a route that %s", async (_which, answer, route, status) => {
  const { service, flow, pass, attempt } = await runningAlertFixture({ route });
  flow.answer = () => answer;
  await (route.target ? service.send("crm", {}) : attempt(1, { entityId: 1 }));
  await pass(36_000, BY_EVALUATION);
  expect((await onceflow(["routes"], service)).stdout).toMatch(status);
});
