import { Problem } from "../../core/problem.ts";
import { type DefinitionDefect, nameDefects, runAfterDefects, syntaxDefects } from "../definitions/defects.ts";
import { unrunnableMisuses } from "../definitions/misuse.ts";
import type { Flow } from "../definitions/model.ts";
import { earlyReferenceDefects } from "../definitions/references.ts";

const DEFECT_FINDERS = [runAfterDefects, nameDefects, syntaxDefects, unrunnableMisuses, earlyReferenceDefects];
const RUNNABLE = new WeakSet<Flow>();

/** Throws a problem, with its place, for a definition that the services would refuse to save. */
export function checkRunnable(flow: Flow): void {
  if (RUNNABLE.has(flow)) return;
  const [defect] = DEFECT_FINDERS.flatMap((search) => search(flow));
  if (defect) throw unrunnable(flow, defect);
  RUNNABLE.add(flow);
}

export function unrunnable(flow: Flow, { path, message, mend }: Omit<DefinitionDefect, "step">): Problem {
  const { file, entry, line, column } = flow.placeOf(path);
  const place = `${file}${entry ? ` (${entry})` : ""}:${line}:${column}`;
  return new Problem({ code: "cannot-run", problem: `${place}: ${message}`, mend });
}
