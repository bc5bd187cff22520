import { Action } from "../../components/action.tsx";
import { CorrectionDialog } from "./correction-dialog.tsx";
import { DecisionDialog } from "./decision-dialog.tsx";
import { type DeadLetter, type Filter, WORDS } from "./decisions.tsx";
import { UnknownOutcomeDialog } from "./unknown-outcome-dialog.tsx";

const BUTTONS = [
  { action: "reprocess", icon: "again", look: "primary" },
  { action: "confirm", icon: "check", look: undefined },
  { action: "discard", icon: "bin", look: undefined },
] as const;

/** The buttons for every decision that one dead letter allows. */
export function JobActions({ job }: { job: DeadLetter }) {
  if (job.reason === "outcome-unknown") {
    return (
      <Action label="Decide what happened" icon="doubt" look="primary" needs="operate">
        {(close) => <UnknownOutcomeDialog job={job} onClose={close} />}
      </Action>
    );
  }
  return (
    <>
      <SelectionActions filter={{ ids: [job.id], route: job.route }} hasConflicts={job.reason === "conflict"} />
      <Action label="Correct payload" icon="edit" needs="operate">
        {(close) => <CorrectionDialog job={job} onClose={close} />}
      </Action>
    </>
  );
}

export function WithdrawAction({ filter }: { filter: Filter }) {
  return (
    <Action label={WORDS.withdraw.verb} icon="pause" needs="operate">
      {(close) => <DecisionDialog action="withdraw" filter={filter} onClose={close} />}
    </Action>
  );
}

export function SelectionActions(selection: { filter: Filter; hasConflicts: boolean }) {
  return BUTTONS.map(({ action, icon, look }) => (
    <Action key={action} label={WORDS[action].verb} icon={icon} look={look} needs="operate">
      {(close) => <DecisionDialog action={action} {...selection} onClose={close} />}
    </Action>
  ));
}
