// Builds flows for the tests of rules.
import { readJson } from "../../src/core/json-reader.ts";
import { findingsOf } from "../../src/flows/check/rule.ts";
import { readFlow } from "../../src/wdl/definitions/flow.ts";

export const SHAREPOINT = "sharepointonline";
export const DATAVERSE = "commondataserviceforapps";

/** A step through a connector, as Power Automate writes it. */
export function connector(name, operationId, parameters = {}, rest = {}) {
  const host = { apiId: `/providers/Microsoft.PowerApps/apis/shared_${name}`, connectionName: name, operationId };
  return { type: "OpenApiConnection", ...rest, inputs: { host, parameters, ...rest.inputs } };
}

/** Makes each action run after the previous action, unless the action has its own `runAfter`. */
export function inTurn(actions) {
  const names = Object.keys(actions);
  const after = (index) => (index === 0 ? {} : { [names[index - 1]]: ["Succeeded"] });
  return Object.fromEntries(names.map((name, index) => [name, { runAfter: after(index), ...actions[name] }]));
}

export function aFlow({ trigger = { type: "Request", kind: "Button" }, actions = {}, ...rest }, wrapping = {}) {
  const definition = { triggers: { Trigger: trigger }, actions: inTurn(actions), ...rest };
  return readFlow(readJson(JSON.stringify(definition)), {
    ...{ file: "flow.json", name: "Flow", origin: "power-automate", group: "." },
    ...{ connections: new Map(), parameterValues: {} },
    placeOf: () => ({ file: "flow.json", line: 1, column: 1 }),
    ...wrapping,
  });
}

export function found(rule, flow, others = []) {
  return findingsOf(flow, [flow, ...others], [rule]);
}

/** The severities of the rule's findings, such as `error,warning`. Empty if the rule finds nothing. */
export function severitiesOf(rule, flow, others = []) {
  return found(rule, flow, others)
    .map(({ severity }) => severity)
    .join();
}

export function when(expression, actions, otherwise = {}) {
  return { type: "If", expression, actions: inTurn(actions), else: { actions: inTurn(otherwise) } };
}

export const SEND = connector("office365", "SendEmailV2", { "emailMessage/To": "ops@contoso.example" });
export const ON_REQUEST = { type: "Request", kind: "Http" };

export function claim(key = "@triggerBody()['id']") {
  return connector("contoso-5fonceflow", "ClaimEffect", { "body/effect": "mail", "body/key": key });
}
