// The file in which a team says how grave each rule is, and which findings it has accepted.
import { existsSync } from "node:fs";
import { z } from "zod";
import { checkSettings } from "../../runtime/configuration/check.ts";
import { readText } from "../../runtime/configuration/read-text.ts";
import { YamlFile } from "../../runtime/configuration/yaml-file.ts";
import { ALL_RULES } from "./catalogue.ts";
import { fixRuleId } from "./notes.ts";
import type { Checked, Excuse } from "./result.ts";
import { type Finding, SEVERITIES } from "./rule.ts";

const DEFAULT_FILE = "onceflow-check.yaml";
const NO_REASON = "A suppression needs a reason. Say why the finding does no harm here.";
const RULE_IDS = ALL_RULES.map(({ id }) => id);

const ruleId = z.string().refine((id) => RULE_IDS.includes(id), {
  error: ({ input }) => `No rule is named "${input}". ${fixRuleId(String(input), RULE_IDS)}`,
});

const suppression = z.strictObject({
  rule: ruleId,
  flow: z.string().optional(),
  action: z.string().optional(),
  reason: z.string(NO_REASON).trim().min(1, NO_REASON),
});

const schema = z
  .strictObject({
    rules: z.record(ruleId, z.enum([...SEVERITIES, "off"])).default({}),
    suppress: z.array(suppression).default([]),
  })
  .prefault({});

export type Settings = z.output<typeof schema>;

export async function readSettings(file: string | undefined): Promise<Settings> {
  if (file === undefined && !existsSync(DEFAULT_FILE)) return schema.parse({});
  const path = file ?? DEFAULT_FILE;
  return checkSettings(new YamlFile(path, await readText(path)), [], schema, process.env);
}

export function excuseInSettings({ suppress }: Settings, { name }: Checked, finding: Finding): Excuse | undefined {
  const match = suppress.find(
    ({ rule, flow, action }) => rule === finding.rule && fits(flow, name) && fits(action, finding.action),
  );
  return match && { by: "settings", reason: match.reason };
}

/** The designer shows a space where the export has an underscore. */
function fits(wanted: string | undefined, name: string | null): boolean {
  const fold = (text: string) => text.toLowerCase().replaceAll("_", " ");
  return wanted === undefined || (name !== null && fold(wanted) === fold(name));
}
