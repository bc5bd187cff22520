// What brings a store, empty or of an older format, to the current one. Each database runs it in one transaction.

import { createSchema, type SqlDialect } from "../schema/ddl.ts";
import { FORMAT } from "../schema/index.ts";
import { fromFormat1 } from "./from-format-1.ts";

export interface MigrationProgress {
  /** What has just begun, such as "copying ended jobs". */
  task: string;
  /** Which of how many steps that is, from 1. A node that waits for another has neither. */
  step?: number;
  steps?: number;
}

export type ReportMigration = (progress: MigrationProgress) => void;

export const WAITING_FOR_MIGRATION: MigrationProgress = { task: "waiting for the node that is migrating it" };

/** An empty store has format 0. */
export const isOlderFormat = (format: number): boolean => format > 0 && format < FORMAT;

/** Reports each step of a migration as its first statement is taken. Making an empty store is not reported. */
export function* statementsFrom(format: number, dialect: SqlDialect, report?: ReportMigration): Generator<string> {
  if (format === 0) yield createSchema(dialect).join(";\n");
  if (!isOlderFormat(format)) return;

  const steps = Object.entries(fromFormat1(dialect));
  for (const [index, [task, statements]] of steps.entries()) {
    report?.({ task, step: index + 1, steps: steps.length });
    yield* statements;
  }
}
