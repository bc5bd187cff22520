import { join } from "node:path";
import { systemClock } from "../../../src/core/clock.ts";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { checksOf, runCheck } from "../../../src/runtime/doctor.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";

export const OPEN = { type: "webhook", auth: { type: "none" } };

/**
 * Runs every check of `doctor` in this process. Gives each check's results as lines of "status: text", under "kind
 * name".
 */
export async function diagnose(settings, { folder = temporaryFolder(), databaseUrl } = {}) {
  const file = writeConfiguration(folder, { sources: { in: OPEN }, routes: {}, ...settings });
  const location = { dataFolder: join(folder, "data"), databaseUrl };
  const checks = checksOf(await loadConfiguration(file, {}), location, systemClock);
  const checked = await Promise.all(checks.map((check) => runCheck(check, 20_000, systemClock)));
  const linesOf = (results) => results.map(({ status, text }) => `${status}: ${text}`).join("\n");
  return Object.fromEntries(checked.map(({ kind, name, results }) => [`${kind} ${name}`, linesOf(results)]));
}

/** A route from `in` to each of these targets. */
export function routesTo(targets) {
  return Object.fromEntries(Object.entries(targets).map(([name, target]) => [name, { source: "in", target }]));
}
