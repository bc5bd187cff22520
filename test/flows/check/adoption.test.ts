import { existsSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { aLoop, folderWith, ofRule, runCheck } from "./command.ts";

async function loopWith({ settings = "", description }) {
  const at = folderWith({ "a.json": aLoop("Orders", { Mark_done: { description } }), "settings.yaml": settings });
  const { code, json, stderr } = await runCheck([at("a.json")], { settings: at("settings.yaml") });
  if (code === 2) return { code, stderr };
  const [{ findings, suppressed }] = json().flows;
  return { code, findings, loops: ofRule("self-trigger", findings), suppressed };
}

describe("settings", () => {
  test.each([
    ["", 1, [{ severity: "error" }]],
    ["rules: { self-trigger: note }", 0, [{ severity: "note" }]],
    ["\ufeffrules:\r\n  self-trigger: off\r\n", 0, []],
    ["rules: { self-trigger: off, unfiltered-trigger: error }", 1, []],
    ["suppress: [{ rule: self-trigger, flow: Invoices, reason: Known }]", 1, [{ severity: "error" }]],
  ])("%j", async (settings, code, loops) => {
    expect(await loopWith({ settings })).toMatchObject({ code, loops });
  });

  test("suppress a finding by the names that the designer shows, and keep the reason", async () => {
    const settings = "suppress: [{ rule: self-trigger, flow: orders, action: Mark done, reason: Known }]";
    expect(await loopWith({ settings })).toMatchObject({ code: 0, suppressed: [{ by: "settings", reason: "Known" }] });
  });

  test.each([
    ["rules: { self-triger: off }", 'Did you mean "self-trigger"?'],
    ["rules: { self-trigger: fatal }", "warning"],
    ["suppress: [{ rule: self-trigger }]", "reason"],
  ])("refuse %s", async (settings, words) => {
    expect(await loopWith({ settings })).toEqual({ code: 2, stderr: expect.stringContaining(words) });
  });
});

describe("a step's note", () => {
  test("suppresses a finding, with its reason", async () => {
    const outcome = await loopWith({ description: "Closes it. Onceflow-ignore self-trigger: a plug-in stops it" });
    expect(outcome).toMatchObject({ code: 0, suppressed: [{ by: "note", reason: "a plug-in stops it" }] });
  });

  test.each(["onceflow-ignore self-trigger", "onceflow-ignore self-triger: known"])(
    "%s is a finding itself",
    async (description) => {
      const { code, findings } = await loopWith({ description });
      expect([code, ofRule("unusable-suppression", findings).length]).toEqual([1, 1]);
    },
  );
});

describe("a baseline", () => {
  test("excuses what was there, wherever it moves, and nothing new", async () => {
    const at = folderWith({ "old/a.json": aLoop(), "new/b.json": `\n\n${aLoop()}`, "more/c.json": aLoop("Other") });
    const baseline = at("baseline");
    expect((await runCheck([at("old")], { writeBaseline: baseline })).code).toBe(0);

    expect((await runCheck([at("new")], { baseline })).json().flows).toMatchObject([{ findings: [] }]);
    expect((await runCheck([at("more")], { baseline })).code).toBe(1);
    expect((await runCheck([at("old"), at("new")], { baseline })).code).toBe(1);
  });

  test("does not excuse a finding that has become graver", async () => {
    const findings = [{ flow: "Orders", rule: "self-trigger", action: "Mark_done", severity: "warning" }];
    const at = folderWith({ "a.json": aLoop(), baseline: JSON.stringify({ findings }) });
    expect((await runCheck([at("a.json")], { baseline: at("baseline") })).code).toBe(1);
  });

  test("is not written from an incomplete check, nor read from another file", async () => {
    const at = folderWith({ "a.json": aLoop() });
    expect((await runCheck([at(), at("gone.zip")], { writeBaseline: at("baseline") })).code).toBe(2);
    expect(existsSync(at("baseline"))).toBe(false);

    writeFileSync(at("baseline"), "[]");
    const refused = await runCheck([at()], { baseline: at("baseline") });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("--write-baseline") });
  });
});
