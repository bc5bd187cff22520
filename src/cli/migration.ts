import type { MigrationProgress } from "../store/open.ts";
import { printNote } from "./output.ts";

export function printMigration({ task, step, steps }: MigrationProgress): void {
  printNote(`Migrating the data${step === undefined ? "" : `, step ${step} of ${steps}`}: ${task}.`);
}
