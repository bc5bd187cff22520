// What the commands print, and their exit codes.

import { Problem } from "../core/problem.ts";
import { printable } from "../core/text.ts";
import type { MigrationProgress } from "../store/open.ts";

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

const PROGRESS_EVERY_MS = 2_000;

/** A mistake in the command line that is found only after it has been parsed. */
export class UsageProblem extends Problem {
  constructor(problem: string) {
    super({ code: "usage", problem, mend: "Add --help to see the options and some examples." });
    this.message = `error: ${problem}\n${this.details.mend}`;
  }
}

/** Prints a command's result on standard output, with control characters escaped. */
export function print(text: string): void {
  process.stdout.write(printableLines(text));
}

/** The escapes that `print` adds for control characters are valid JSON, so a script reads back exactly `value`. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Prints on standard error, so that the user sees the note even when the result goes to a pipe. */
export function printNote(text: string): void {
  process.stderr.write(printableLines(text));
}

function printableLines(text: string): string {
  return `${text.split("\n").map(printable).join("\n")}\n`;
}

/**
 * Returns a function that prints at most one line every two seconds, so a short run prints none. It reads the clock and
 * sets no timer, because a timer would not fire while the work keeps the event loop busy.
 */
export function showProgress(): (text: string) => void {
  let shownAt = performance.now();
  return (text) => {
    if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = performance.now();
    printNote(text);
  };
}

export function printMigration({ task, step, steps }: MigrationProgress): void {
  printNote(`Migrating the data${step === undefined ? "" : `, step ${step} of ${steps}`}: ${task}.`);
}
