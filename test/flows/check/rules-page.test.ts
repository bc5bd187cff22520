import { expect, test } from "vitest";
import { ALL_RULES } from "../../../src/runtime/check.ts";

const HEADINGS = {
  triggers: "Triggers",
  loops: "Loops",
  duplicates: "Duplicates",
  failure: "Failure",
  validity: "Validity and safety",
  configuration: "Onceflow's configuration",
};

const INTRODUCTION = `<!-- Generated from the rules by \`npx vitest run rules-page --update\`. -->
# Rules

What [\`onceflow check\`](check.md) looks for. A rule gives a lower severity than the one listed where its case is less
sure or less grave. Each finding comes with a fix of its own.
`;

function section([topic, heading]) {
  const rules = ALL_RULES.filter((rule) => rule.topic === topic);
  const rows = rules.map(({ id, severity, title, why }) => `| \`${id}\` | ${severity} | ${title} | ${why} |\n`);
  return `\n## ${heading}\n\n| Rule | Severity | Finds | Why it matters |\n| --- | --- | --- | --- |\n${rows.join("")}`;
}

test("docs/reference/rules.md is current; if not, run `npx vitest run rules-page --update`", async () => {
  expect(new Set(ALL_RULES.map(({ topic }) => topic))).toEqual(new Set(Object.keys(HEADINGS)));
  await expect(INTRODUCTION + Object.entries(HEADINGS).map(section).join("")).toMatchFileSnapshot(
    "../../../docs/reference/rules.md",
  );
});

test("no two rules share an id", () => {
  expect(new Set(ALL_RULES.map(({ id }) => id)).size).toBe(ALL_RULES.length);
});
