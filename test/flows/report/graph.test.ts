import { expect, test } from "vitest";
import { drawFlow } from "../../../src/flows/report/graph.ts";
import { layOut } from "../../../src/flows/report/layout.ts";
import { aFlow, inTurn } from "../../support/flows.ts";

const step = (runAfter) => ({ type: "Compose", ...(runAfter && { runAfter }) });
const drawn = (actions, markOf = () => undefined) => drawFlow(aFlow({ actions }), markOf);

test("a step stands below what it waits for, beside a parallel one, and inside its container", () => {
  const inner = { type: "If", actions: inTurn({ Yes: step(), Then: step() }), else: { actions: { No: step() } } };
  const flow = aFlow({ actions: { First: step(), Ask: inner, Catch: step({ First: ["Failed", "TimedOut"] }) } });
  const { boxes, arrows } = layOut(flow.actions, flow.triggers);
  const [trigger, first, ask, caught] = boxes;

  expect(first.y).toBeGreaterThan(trigger.y + trigger.height);
  expect(ask.y).toBeGreaterThan(first.y + first.height);
  expect(caught.y).toBe(ask.y);
  expect(caught.x > ask.x + ask.width || ask.x > caught.x + caught.width).toBe(true);
  expect(ask.branches.map(({ x, y, width, height }) => x + width < ask.width && y + height < ask.height)).toEqual([
    true,
    true,
  ]);
  expect(arrows.flatMap(({ label }) => label ?? [])).toEqual(["failed, timed out"]);
});

test("a flow with a broken order is drawn whole", () => {
  const after = (name) => step({ [name]: ["Succeeded"] });
  const svg = drawn({ A: after("B"), B: after("A"), C: after("C"), D: after("Gone"), ["__proto__"]: after("A") });
  expect(svg.match(/<title>/g)).toHaveLength(6);
  expect(svg).not.toMatch(/NaN|Infinity|undefined/);
});

test("any word can be marked on a step", () => {
  const svg = drawn({ A: step() }, ({ name }) => (name === "A" ? { tone: "good", label: "Succeeded" } : undefined));
  expect(svg.match(/>Succeeded</g)).toHaveLength(1);
});

test("a flow past the limit is refused in words", () => {
  const actions = Object.fromEntries(Array.from({ length: 1_000 }, (_, n) => [`Step_${n}`, step()]));
  expect(drawn(actions)).toContain("more than 1000 steps is not drawn");
});

test("a flow in which every action waits for all before it is refused in words", () => {
  const names = Array.from({ length: 60 }, (_, n) => `Step_${n}`);
  const afterAll = (count) => step(Object.fromEntries(names.slice(0, count).map((name) => [name, ["Succeeded"]])));
  expect(drawn(Object.fromEntries(names.map((name, n) => [name, afterAll(n)])))).toContain("long arrows is not drawn");
});
