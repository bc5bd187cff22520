#!/usr/bin/env node
import { CommanderError } from "commander";
import { Problem } from "../core/problem.ts";
import { EXIT, printNote, UsageProblem } from "./output.ts";
import { createProgram } from "./program.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE is no failure: a reader such as `head` closes the pipe once it has seen enough.
  if (error.code !== "EPIPE") process.exitCode = EXIT.failed;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else if (error instanceof Problem) {
    printNote(error.message);
    process.exitCode = error instanceof UsageProblem ? EXIT.usage : EXIT.failed;
  } else {
    throw error;
  }
}
