import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../support/folder.ts";
import { runService } from "../../support/service.ts";

/** Gives a handler `note(value)`, which the test reads, and `until(name)`, which blocks until the test allows it. */
const PRELUDE = `import { appendFileSync, existsSync } from "node:fs"; import { OutcomeUnknown, Rejection, RetryLater } from "onceflow";
const note = (value: unknown) => appendFileSync(new URL("notes", import.meta.url), JSON.stringify(value) + "\\n");
const allowed = (name: string) => existsSync(new URL(name, import.meta.url));
const until = (name: string) => { while (!allowed(name)); };
`;

/**
 * Writes a handler with these statements to a folder outside any node_modules, and gives a configuration that routes to
 * it.
 */
export function withHandler(statements, { route = {}, source = {} } = {}) {
  const folder = temporaryFolder();
  const head =
    "export default async (event, context) => { const { body } = event, { once, signal, attempt } = context;";
  writeFileSync(join(folder, "handler.ts"), `${PRELUDE}${head}\n${statements}\n};\n`);
  const target = { type: "handler", path: "./handler.ts", ...route.target };
  const file = join(folder, "notes");
  return {
    folder,
    configuration: {
      sources: { in: { type: "webhook", auth: { type: "none" }, repeats: true, ...source } },
      routes: { out: { source: "in", retry: { attempts: 2, delay: "1ms" }, ...route, target } },
    },
    notes: () =>
      (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []).map((n) => JSON.parse(n)),
    allow: (name) => writeFileSync(join(folder, name), ""),
  };
}

export async function runHandler(statements, { route, source, ...options } = {}) {
  const handler = withHandler(statements, { route, source });
  const service = await runService(handler.configuration, { folder: handler.folder, ...options });
  const job = async (id) => (await service.api(`/jobs/${id}`)).body;
  return {
    ...handler,
    ...service,
    job,
    /** Sends an event, and gives its job once that has ended. */
    async run(content, headers) {
      // A test's jobs may end in doubt several times in a row, which pauses the route.
      await service.api("/routes/out/resume", { reason: "The next case" });
      await service.send("in", content, headers);
      await service.idle();
      return job((await service.jobs()).at(-1).id);
    },
    async reprocess() {
      await service.api("/dead-letters/reprocess", { filter: { reason: "outcome-unknown" }, reason: "Checked" });
      await service.idle();
      return job((await service.jobs()).at(-1).id);
    },
  };
}

/** A zombie process, which has ended but has not been reaped, does not count as running. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export const dead = (reason) => ({ state: "dead-lettered", reason });
export const COMPLETED = { state: "completed", result: "succeeded" };
