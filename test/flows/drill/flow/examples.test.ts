import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readJson } from "../../../../src/core/json-reader.ts";
import { drillFlows } from "../../../../src/flows/drill/flow/subject.ts";
import { verdictOf } from "../../../../src/flows/drill/result.ts";
import { readFlow } from "../../../../src/wdl/definitions/flow.ts";
import { importFlows } from "../../../../src/wdl/import/index.ts";

const FOLDER = "examples/flows";

/** Drills a copy of an example flow, whose actions and trigger `edit` may change first. */
async function drilled(version, name, { edit = undefined, scenarios = undefined } = {}) {
  const [original] = (await importFlows([`${FOLDER}/${version}/${name}.json`])).flows;
  const definition = structuredClone(original.definition);
  const copy = readFlow(definition, original);
  edit?.((action) => copy.action(action).json, copy.triggers[0].json);
  const event = readJson(readFileSync(`${FOLDER}/events/${name}.json`, "utf8"));
  const { subjects } = await drillFlows([readFlow(definition, original)], { seed: "1", event, scenarios });
  return subjects[0].scenarios;
}

function harmsIn(scenarios) {
  return Object.fromEntries(scenarios.filter(({ harm }) => harm).map(({ name, harm }) => [name, harm]));
}

const ALWAYS = { simultaneous: "duplicated", timeout: "duplicated", crash: "duplicated" };
const UNGUARDED = { ...ALWAYS, repeated: "duplicated", late: "duplicated" };

describe.each([
  { name: "invoice", harms: ALWAYS },
  { name: "write-back", harms: { ...UNGUARDED, echo: "looping" } },
  { name: "inbox", harms: UNGUARDED },
])("the example $name", ({ name, harms }) => {
  test("is unsafe when naive", async () => {
    expect(harmsIn(await drilled("naive", name))).toEqual(harms);
  });

  test("is safe when guarded", async () => {
    expect(verdictOf(await drilled("guarded", name))).toBe("safe");
  });
});

const dropKey = (action) => delete action("Post_to_ERP").inputs.headers;

test("a safe drill says that Retry policy None is not once-only, unless the effect has a key", async () => {
  const notesWith = async (edit) => (await drilled("guarded", "invoice", { edit, scenarios: ["timeout"] }))[0].notes;
  expect(await notesWith(dropKey)).toContainEqual(expect.stringMatching(/"Post_to_ERP".*may repeat a step by itself/));
  expect(await notesWith(undefined)).not.toContainEqual(expect.stringContaining("Post_to_ERP"));
});

describe("a guarded example is unsafe again", () => {
  test("with no key, when its reservation is made an upsert", async () => {
    const edit = (action) => {
      const { host, parameters } = action("Reserve").inputs;
      host.operationId = "UpdateRecord";
      dropKey(action);
      parameters.recordId = action("Read_posting").inputs.parameters.recordId;
    };
    const scenarios = await drilled("guarded", "invoice", { edit, scenarios: ["repeated", "simultaneous"] });
    expect(harmsIn(scenarios)).toEqual({ repeated: "duplicated", simultaneous: "duplicated" });
  });

  test("with no key, when the run that lost the reservation goes on", async () => {
    const edit = (action) => dropKey(action) && Object.assign(action("Is_ours"), { expression: "@true" });
    const scenarios = await drilled("guarded", "invoice", { edit, scenarios: ["repeated"] });
    expect(harmsIn(scenarios)).toEqual({ repeated: "duplicated" });
  });

  test.each(["write-back", "inbox"])("when %s does not heed its claim", async (name) => {
    const edit = (action) => Object.assign(action("By_the_claim"), { expression: "claimed" });
    const scenarios = await drilled("guarded", name, { edit, scenarios: ["repeated", "crash"] });
    expect(harmsIn(scenarios)).toEqual({ repeated: "duplicated", crash: "duplicated" });
  });

  test("when its effect is retried inside the claim", async () => {
    const edit = (action) => delete action("Import").inputs.retryPolicy && delete action("Import").limit;
    expect(harmsIn(await drilled("guarded", "inbox", { edit, scenarios: ["timeout"] }))).toEqual({
      timeout: "duplicated",
    });
  });

  test("when its trigger loses its conditions", async () => {
    const edit = (_, trigger) => delete trigger.conditions;
    expect(harmsIn(await drilled("guarded", "write-back", { edit, scenarios: ["echo"] }))).toEqual({ echo: "looping" });
  });
});
