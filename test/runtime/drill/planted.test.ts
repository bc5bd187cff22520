// Plants wrong rules in the service, to show that the drill of a sound configuration would notice them.
import { afterEach, expect, test, vi } from "vitest";
import { classifyCall } from "../../../src/core/call-end.ts";
import { onKeyCollision, recognise } from "../../../src/core/identity.ts";
import { nextStep } from "../../../src/core/next-step.ts";
import { field, HTTP, play, variable, WITHOUT_ID } from "./route.ts";

vi.mock("../../../src/core/call-end.ts", { spy: true });
vi.mock("../../../src/core/identity.ts", { spy: true });
vi.mock("../../../src/core/next-step.ts", { spy: true });
afterEach(() => vi.resetAllMocks());

const real = {
  ...(await vi.importActual<typeof import("../../../src/core/call-end.ts")>("../../../src/core/call-end.ts")),
  ...(await vi.importActual<typeof import("../../../src/core/next-step.ts")>("../../../src/core/next-step.ts")),
};

const retrying = (status) => () =>
  vi
    .mocked(classifyCall)
    .mockImplementation((end) =>
      end.kind === "reply" && end.status === status ? { kind: "transient" } : real.classifyCall(end),
    );
const stepping = (change) => () =>
  vi.mocked(nextStep).mockImplementation((outcome, given) => real.nextStep(outcome, { ...given, ...change }));

const KEYED = { route: { key: field("entityId") } };

test.each([
  ...[500, 502, 504, 429].map((status) => [`${status} is retried`, retrying(status), "timeout", KEYED, "duplicated"]),
  [
    "a lapsed lock is offered again",
    stepping({ idempotent: true }),
    "timeout",
    { route: { target: { type: "pull" } } },
    "duplicated",
  ],
  [
    "a no counts after a wait that nobody vouched for",
    stepping({ lookup: { afterMs: 1_000 } }),
    "timeout",
    { route: { target: { ...HTTP, callback: true }, lookup: { url: variable("LOOKUP_URL"), after: "10m" } } },
    "duplicated",
  ],
  [
    "a rejected job keeps its key",
    () => vi.mocked(onKeyCollision).mockReturnValue("duplicate"),
    "repeated",
    KEYED,
    "lost",
  ],
  [
    "content is never compared",
    () => vi.mocked(recognise).mockReturnValue({}),
    "repeated",
    { body: WITHOUT_ID },
    "duplicated",
  ],
])("the drill fails a service in which %s", async (_name, plant, scenario, settings, harm) => {
  expect(await play(scenario, settings)).toMatchObject({ verdict: "safe" });
  plant();
  expect(await play(scenario, settings)).toMatchObject({ verdict: "unsafe", harm });
});
