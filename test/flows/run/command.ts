// Runs `run` and `mock` in this process, on files written for the test.
import { run } from "../../../src/cli/run.ts";
import { ON_REQUEST, when } from "../../support/flows.ts";
import { anExport, captured, folderWith } from "../check/command.ts";

export const post = (uri = "https://erp.example/invoices", rest = {}) => ({
  type: "Http",
  inputs: { method: "POST", uri, body: "@triggerBody()", retryPolicy: { type: "fixed", count: 2, interval: "PT10S" } },
  ...rest,
});
export const compose = (inputs) => ({ type: "Compose", inputs });
export const aFile = (actions, trigger = {}, name = "Invoices") =>
  anExport(name, actions, { ...ON_REQUEST, ...trigger });

export const INVOICES = aFile({
  Is_large: when("@greater(triggerBody()?['total'], 100)", { Post_invoice: post() }, { Small: compose("small") }),
  Answer: { type: "Response", inputs: { statusCode: 200, body: { id: "@body('Post_invoice')?['id']" } } },
});

/** `body` is JSON, and `mocks` is the mock file's text. `out` has a name in the test's folder for each format. */
export async function runFile(flow, { body, mocks, out = {}, ...options } = {}) {
  const files = typeof flow === "string" ? { "flows/flow.json": flow } : flow;
  const path = folderWith({ ...files, "body.json": JSON.stringify(body ?? null), "mocks.yaml": mocks ?? "" });
  const paths = {
    ...(body !== undefined && { body: path("body.json") }),
    ...(mocks !== undefined && { mockFile: path("mocks.yaml") }),
    out: Object.entries(out).map(([format, name]) => ({ format, file: path(name) })),
  };
  return { ...(await captured(() => run(path("flows"), { format: "json", ...paths, ...options }))), path };
}
