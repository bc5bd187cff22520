// Actions as a definition writes them.
import { aFlow, inTurn } from "../../support/flows.ts";

export const compose = (inputs = 1, runAfter = undefined) => ({
  type: "Compose",
  inputs,
  ...(runAfter && { runAfter }),
});
export const BROKEN = compose("@div(1, 0)");
export const post = (rest = {}) => ({ type: "Http", inputs: { method: "POST", uri: "https://erp.test", ...rest } });
export const wait = (count, unit = "Second") => ({ type: "Wait", inputs: { interval: { count, unit } } });
export const respond = (body, statusCode = 200) => ({ type: "Response", inputs: { statusCode, body } });
export const scope = (actions) => ({ type: "Scope", actions: inTurn(actions) });
export const each = (foreach, actions, rest = {}) => ({ type: "Foreach", foreach, actions: inTurn(actions), ...rest });
export const until = (expression, actions, rest = {}) => ({
  type: "Until",
  expression,
  actions: inTurn(actions),
  ...rest,
});
export const declare = (name, type, value = undefined) => ({
  type: "InitializeVariable",
  inputs: { variables: [{ name, type, value }] },
});
/** `verb` is the start of a variable action's type, such as `Set` or `AppendToArray`. */
export const change = (verb, name, value = undefined) => ({ type: `${verb}Variable`, inputs: { name, value } });
export const start = (id, rest = {}) => ({
  type: "Workflow",
  inputs: { host: { workflowReferenceName: id }, ...rest },
});
export const childFlow = (id, actions, rest = {}) => aFlow({ actions, ...rest }, { id, name: id });
export const atOnce = (repetitions) => ({ runtimeConfiguration: { concurrency: { repetitions } } });
export const NO_RETRY = { retryPolicy: { type: "none" } };
