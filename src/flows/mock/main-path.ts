// Which way a run should go: round failures, and through as much of the flow as it can.
import { countAt } from "../../wdl/definitions/behaviour.ts";
import { withNested } from "../../wdl/definitions/flow.ts";
import type { Branch, Step } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";

interface BranchChoice {
  branch: Branch;
  /** Another branch would fail. */
  isForced: boolean;
}

/** One for each condition and switch. Those on the main path come first. */
export function branchChoicesIn(actions: Step[]): BranchChoice[] {
  const main = mainPathChoices(actions);
  const onMain = new Set(main.map(({ branch }) => branch.owner));
  const rest = withNested(actions).filter((step) => !onMain.has(step));
  return [...main, ...rest.flatMap((step) => choiceAt(step) ?? [])];
}

function mainPathChoices(actions: Step[]): BranchChoice[] {
  return actions.filter(followsSuccess).flatMap((step) => {
    const choice = choiceAt(step);
    return choice
      ? [choice, ...mainPathChoices(choice.branch.actions)]
      : mainPathChoices(step.branches[0]?.actions ?? []);
  });
}

function choiceAt({ type, branches }: Step): BranchChoice | undefined {
  if (type !== "If" && type !== "Switch") return undefined;
  const sound = branches.filter(({ actions }) => !fails(actions));
  const [branch] = sound.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  return branch && { branch, isForced: sound.length < branches.length };
}

function fails(actions: Step[]): boolean {
  return actions.filter(followsSuccess).some(({ type, inputs, branches }) => {
    if (type === "Terminate") return textAt(inputs, "runStatus")?.toLowerCase() !== "succeeded";
    if (type === "Response") return (countAt(inputs, "statusCode") ?? 200) >= 400;
    return branches.length > 0 && branches.every((branch) => fails(branch.actions));
  });
}

/** A branch that only ends the run is worth less than an empty one. */
function scoreOf({ actions }: Branch): number {
  return withNested(actions).length - (actions.some(({ type }) => type === "Terminate") ? 4 : 0);
}

function followsSuccess({ runAfter }: Step): boolean {
  return runAfter.every(({ statuses }) => statuses.includes("Succeeded"));
}
