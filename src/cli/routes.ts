import type { Command } from "commander";
import type { ApiRoute } from "../api/endpoints/overview-schemas.ts";
import { statusOfRoute } from "../core/concern.ts";
import { printable } from "../core/text.ts";
import { addDefaultList } from "./browse.ts";
import { apiGet, apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, withServiceOptions } from "./options.ts";
import { print, printJson } from "./output.ts";
import { type TableColumns, table } from "./table.ts";

const ACTIONS = {
  pause: "start no more of a route's jobs; events are still accepted",
  resume: "end a route's pause",
} as const;

const COLUMNS: TableColumns<ApiRoute> = {
  route: ({ name }) => name,
  queued: ({ jobs }) => jobs.queued ?? 0,
  "under way": ({ jobs }) => (jobs.processing ?? 0) + (jobs.waiting ?? 0),
  completed: ({ jobs }) => jobs.completed ?? 0,
  "dead letters": ({ jobs }) => jobs["dead-lettered"] ?? 0,
  "calls today": ({ budget }) => budget && `${budget.used} of ${budget.limit}`,
};

export function addRoutes(program: Command): void {
  const routes = program
    .command("routes")
    .description("list, pause and resume routes")
    .addHelpText("after", examples("routes", 'routes pause erp --reason "ERP upgrade"'));
  withServiceOptions(addDefaultList(routes))
    .description("list routes, with their jobs and any pause")
    .addHelpText("after", examples("routes", "routes --json"))
    .action(listRoutes);

  for (const [action, description] of Object.entries(ACTIONS)) {
    withServiceOptions(routes.command(`${action} <route>`))
      .description(description)
      .requiredOption("--reason <text>", "why, for the audit log")
      .addHelpText("after", examples(`routes ${action} erp --reason "ERP upgrade"`))
      .action((name, options) => pauseOrResume(action, name, options));
  }
}

async function listRoutes(options: ClientOptions): Promise<void> {
  const { pageOf } = await import("../api/schemas/responses.ts");
  const { route } = await import("../api/endpoints/overview-schemas.ts");
  const page = await requestJson(pageOf(route), apiGet(options, "/routes"));
  if (options.json) printJson(page);
  else print(await tableOf(page.items, options));
}

async function pauseOrResume(action: string, name: string, options: ClientOptions & { reason: string }): Promise<void> {
  const { resumed } = await import("../api/endpoints/overview-schemas.ts");
  const call = apiPost(options, `/routes/${encodeURIComponent(name)}/${action}`, { reason: options.reason });
  const changed = await requestJson(resumed.partial({ caution: true }), call);
  if (options.json) return printJson(changed);
  print(await tableOf([changed], options));
  if (changed.caution) print(`\n${printable(changed.caution)}`);
}

async function tableOf(routes: ApiRoute[], options: ClientOptions): Promise<string> {
  const { overview } = await import("../api/endpoints/overview-schemas.ts");
  const { concerns } = await requestJson(overview.pick({ concerns: true }), apiGet(options, "/overview"));

  function status(one: ApiRoute): string {
    const { name, configured, paused, heldUntil } = one;
    if (configured && paused) return `paused since ${paused.since}: ${paused.reason}`;
    const word = statusOfRoute(one, concerns);
    if (word === "throttled") return `throttled until ${heldUntil}`;
    const concern = concerns.find(({ route, kind }) => route === name && kind === word);
    return concern ? `${word}: ${concern.text}` : word.replace("-", " ");
  }
  return table(routes, { ...COLUMNS, status });
}
