// Runs `check` in this process, on files written for the test.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { check } from "../../../src/cli/check.ts";
import { connector, inTurn, SHAREPOINT } from "../../support/flows.ts";
import { temporaryFolder } from "../../support/folder.ts";

const LIST = { dataset: "https://contoso.example/sites/ops", table: "Orders" };

export function anExport(name, actions, trigger = { type: "Request", kind: "Button" }) {
  const definition = { triggers: { Trigger: trigger }, actions: inTurn(actions) };
  return JSON.stringify({ properties: { displayName: name, definition } }, null, 2);
}

/** A flow that triggers itself: it has one `self-trigger` error for each update. */
export function aLoop(name = "Orders", updates = { Mark_done: {} }) {
  const update = (rest) => connector(SHAREPOINT, "PatchItem", { ...LIST, id: "@triggerBody()?['ID']" }, rest);
  const actions = Object.fromEntries(Object.entries(updates).map(([action, rest]) => [action, update(rest)]));
  return anExport(name, actions, connector(SHAREPOINT, "GetOnUpdatedItems", LIST));
}

export const CLEAN = anExport("Sum", { Add: { type: "Compose", inputs: "@add(1, 2)" } });

/** Writes the files to a temporary folder, and returns a function that gives a path in that folder. */
export function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return (name = "") => join(folder, name);
}

export function runCheck(paths, options = {}) {
  return captured(() => check(paths, { format: "json", ...options }));
}

/** Runs a command, and returns its exit code with what it printed. */
export async function captured(command) {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  const code = await command();
  const [stdout, stderr] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(""));
  for (const spy of spies) spy.mockRestore();
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}

export const ofRule = (rule, findings) => findings.filter((finding) => finding.rule === rule);
