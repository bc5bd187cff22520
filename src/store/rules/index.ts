// The queue's rules, written once for every database. Each is a function of a draft and its input: it does no I/O,
// reads no clock and draws no random number. A rule that refuses its command throws a problem before it has changed
// anything.
import { Problem, type ProblemDetails } from "../../core/problem.ts";
import type { Draft } from "../commit/draft.ts";
import { accept, recogniseEvent } from "./accept.ts";
import { claim } from "./claim.ts";
import { carryOut, checkKeys } from "./decisions.ts";
import { recall } from "./gates.ts";
import { changeJobs, supersedeJobs, unblockLanes } from "./jobs.ts";
import { release, renew } from "./leases.ts";
import { changeEffect } from "./ledger.ts";
import { addDownload, addReplyLink, appendToJournal, noteInJournal, reserveSnapshots } from "./records.ts";
import { extendLock, issueToken, lock, report, routeOfToken, settle } from "./settle.ts";

const RULES = {
  accept,
  recogniseEvent,
  recall,
  claim,
  renew,
  release,
  settle,
  issueToken,
  lock,
  extendLock,
  routeOfToken,
  report,
  changeEffect,
  appendToJournal,
  noteInJournal,
  addDownload,
  addReplyLink,
  reserveSnapshots,
  carryOut,
  checkKeys,
  changeJobs,
  supersedeJobs,
};

type CommandVerb = keyof typeof RULES;
type CommandInput<Name extends CommandVerb> = Parameters<(typeof RULES)[Name]>[1];
export type CommandOutput<Name extends CommandVerb> = ReturnType<(typeof RULES)[Name]>;

/** Commands and answers are plain data, so that they can pass between threads. */
export type StoreCommand = { [Name in CommandVerb]: { verb: Name; input: CommandInput<Name> } }[CommandVerb];
export type CommandAnswer = { output: unknown } | { refusal: ProblemDetails };

/** Runs one rule, and resolves once its changes are committed. Rejects if the rule refuses or the store fails. */
export type RunCommand = <Name extends CommandVerb>(
  verb: Name,
  input: CommandInput<Name>,
) => Promise<CommandOutput<Name>>;

/** Applies the commands of one commit, in order. A command that is refused does not affect the others. */
export function decide(draft: Draft, commands: StoreCommand[]): CommandAnswer[] {
  const answers = commands.map(({ verb, input }): CommandAnswer => {
    try {
      return { output: (RULES[verb] as (draft: Draft, input: unknown) => unknown)(draft, input) };
    } catch (error) {
      if (error instanceof Problem) return { refusal: error.details };
      throw error;
    }
  });
  unblockLanes(draft);
  return answers;
}

/** Makes a `RunCommand` that passes each command to `commit` alone, with no group commit. */
export function runBy(commit: (commands: StoreCommand[]) => Promise<CommandAnswer[]>): RunCommand {
  return async (verb, input) => {
    const [answer] = await commit([{ verb, input } as StoreCommand]);
    if (answer && "output" in answer) return answer.output as CommandOutput<typeof verb>;
    throw answer ? new Problem(answer.refusal) : new Error("A command was not answered.");
  };
}
