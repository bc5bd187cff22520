import { readYaml } from "../../../cli/yaml.ts";
import { Problem } from "../../../core/problem.ts";
import { suggest } from "../../../core/spelling.ts";
import type { Chosen } from "../choose.ts";
import { type MockCase, mockFileSchema } from "./schema.ts";

export interface Case extends MockCase {
  /** Undefined in a file without `cases`. */
  name?: string;
}

const SUBJECT = { code: "invalid-mock-file", noun: "mock file" };

/** The file's cases, or only the one named, each with what the top of the file gives to all. */
export async function loadCases(file: string, chosen: Chosen, only: string | undefined): Promise<Case[]> {
  const data = await readYaml(file, mockFileSchema(chosen), SUBJECT);
  // Otherwise a file that lost its content would pass as a test.
  if (Object.keys(data).length === 0) {
    throw new Problem({ code: SUBJECT.code, problem: `${file} is empty.`, mend: "Draft it with onceflow mock." });
  }

  const { cases: written = {}, ...shared } = data;
  const cases = Object.entries(written).map(([name, own]) => ({ name, ...inherit(shared, own ?? {}) }));
  if (only === undefined) return cases.length > 0 ? cases : [shared];
  const wanted = cases.find(({ name }) => name === only);
  if (wanted) return [wanted];
  throw new Problem({
    code: "unknown-case",
    problem: `${file} has no case named "${only}".`,
    mend: cases.length > 0 ? suggest(only, Object.keys(written)) : "Leave out --case.",
  });
}

/** A case's `expect` stands alone: what holds when all goes well seldom holds when a call fails. */
function inherit(shared: MockCase, own: MockCase): MockCase {
  return {
    ...shared,
    ...own,
    trigger: (shared.trigger ?? own.trigger) && { ...shared.trigger, ...own.trigger },
    parameters: { ...shared.parameters, ...own.parameters },
    actions: { ...shared.actions, ...own.actions },
  };
}
