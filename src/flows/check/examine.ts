// Reads the paths, and applies each rule that is switched on.
import { basename } from "node:path";
import type { Progress } from "../../cli/progress.ts";
import { Problem } from "../../core/problem.ts";
import { asError } from "../../core/system-error.ts";
import { ConfigurationError } from "../../runtime/configuration/error.ts";
import { CONFIGURATION_RULES } from "../../runtime/review/rules.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { FLOW_RULES } from "./catalogue.ts";
import { findingsOf } from "./findings.ts";
import { excuseInNote } from "./notes.ts";
import { type Checked, type Excuse, type Result, suppress } from "./result.ts";
import type { Finding, Rule, RuleFacts } from "./rule.ts";
import { excuseInSettings, type Settings } from "./settings.ts";

const CONFIGURATION = /\.ya?ml$/i;

type Subject = Omit<Checked, "findings" | "suppressed">;

interface Examination {
  settings: Settings;
  progress: Progress;
  /** A flow that has been checked takes much memory, so each is let go unless it is to be drawn. */
  keepsFlows: boolean;
}

export async function examine(paths: string[], { settings, progress, keepsFlows }: Examination): Promise<Result> {
  const { groups, total, errors } = await importGroups(
    paths.filter((path) => !CONFIGURATION.test(path)),
    progress,
  );
  const rules = inForce(FLOW_RULES, settings);
  const results: Result[] = [];
  for (const [key, group] of groups) {
    groups.delete(key);
    for (const flow of group) {
      progress(`Checked ${results.length} of ${total} flows`);
      const subject = { ...subjectOf(flow), flow: keepsFlows ? flow : undefined };
      const find = (rule: Rule) => findingsOf(flow, group, [rule]);
      results.push(apply(rules, subject, settings, find, (finding) => excuseInNote(flow, finding)));
    }
  }
  for (const path of new Set(paths)) if (CONFIGURATION.test(path)) results.push(await review(path, settings));
  return {
    checked: results.flatMap((result) => result.checked),
    errors: [...errors, ...results.flatMap((result) => result.errors)],
    rules: [...new Set(results.map((result) => result.rules))].flat().filter(isFirstOfId),
  };
}

async function review(file: string, settings: Settings): Promise<Result> {
  // The schemas of every source and target are slow to load.
  const { openForReview } = await import("../../runtime/review/review.ts");
  try {
    const subject: Subject = { file, name: basename(file), kind: "configuration", actions: 0, unsupported: [] };
    return apply(inForce(CONFIGURATION_RULES, settings), subject, settings, await openForReview(file));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const errors =
      error instanceof ConfigurationError
        ? error.errors.map(({ line, column, problem, mend }) => ({
            place: { file, line, column },
            message: `${problem} ${mend}`,
          }))
        : [{ place: { file }, message: error.message }];
    return { checked: [], errors, rules: [] };
  }
}

/** A rule that throws costs only its own findings. Its message is left out, as it might quote a secret. */
function apply<Kind extends RuleFacts>(
  rules: Kind[],
  subject: Subject,
  settings: Settings,
  find: (rule: Kind) => Finding[],
  ownExcuse?: (finding: Finding) => Excuse | undefined,
): Result {
  const errors: Result["errors"] = [];
  const findings = rules.flatMap((rule) => {
    try {
      const isSet = Object.hasOwn(settings.rules, rule.id);
      return find(rule).map((finding) => (isSet ? { ...finding, severity: rule.severity } : finding));
    } catch (error) {
      errors.push({ place: { file: subject.file }, message: whyFailed(rule, subject, error) });
      return [];
    }
  });
  findings.sort((one, other) => one.place.line - other.place.line || one.place.column - other.place.column);

  const all = { ...subject, findings, suppressed: [] };
  const excuseFor = (finding: Finding) => ownExcuse?.(finding) ?? excuseInSettings(settings, all, finding);
  return { checked: [suppress(all, excuseFor)], errors, rules };
}

function whyFailed({ id }: RuleFacts, { name }: Subject, error: unknown): string {
  if (error instanceof Problem && error.code === "too-large")
    return `The rule ${id} was not applied to ${name}. ${error.message}`;
  return `The rule ${id} failed on ${name} (${asError(error).name}); the other rules ran. This is a fault in Onceflow: report it, and meanwhile set the rule to off.`;
}

function inForce<Kind extends RuleFacts>(rules: Kind[], settings: Settings): Kind[] {
  return rules.flatMap((rule) => {
    const severity = settings.rules[rule.id] ?? rule.severity;
    return severity === "off" ? [] : { ...rule, severity };
  });
}

async function importGroups(paths: string[], progress: Progress) {
  const { flows, errors } = await importFlows(paths, (read, total) => progress(`Read ${read} of ${total} files`));
  const groups = new Map(flows.map(({ group }): [string, Flow[]] => [group, []]));
  for (const flow of flows) groups.get(flow.group)?.push(flow);
  return { groups, total: flows.length, errors };
}

function subjectOf({ file, name, allActions }: Flow): Subject {
  const unknown = allActions.filter(({ type }) => type === "Unknown");
  const unsupported = unknown.map(({ name, writtenType }) => ({ name, type: writtenType }));
  return { file, name, kind: "flow", actions: allActions.length, unsupported };
}

function isFirstOfId({ id }: RuleFacts, index: number, rules: RuleFacts[]): boolean {
  return rules.findIndex((rule) => rule.id === id) === index;
}
