// Generated flow exports of any size. Each shape would take a careless analysis quadratic time.
const TRIGGER = { type: "Request", kind: "Http" };
const SUCCEEDED = ["Succeeded"];
const DATAVERSE = "commondataserviceforapps";

const times = (count, make) => Array.from({ length: Math.floor(count) }, (_, index) => make(index));
const compose = (inputs) => ({ type: "Compose", inputs });
const post = (body = "@triggerBody()") => ({ type: "Http", inputs: { method: "POST", uri: "https://erp.test", body } });
const declare = (name) => ({ type: "InitializeVariable", inputs: { variables: [{ name, type: "string" }] } });
const append = (name, value) => ({ type: "AppendToStringVariable", inputs: { name, value } });
const end = (runStatus) => ({ type: "Terminate", inputs: { runStatus } });
const when = (expression, actions) => ({ type: "If", expression, actions: inTurn(actions) });
const previous = (index) => (index === 0 ? "@triggerBody()?['id']" : `@outputs('A${index - 1}')`);
const named = (count, make, prefix = "A") => times(count, (index) => [`${prefix}${index}`, make(index)]);
const startChild = (id) => ({ type: "Workflow", inputs: { host: { workflowReferenceName: id } } });

function connector(name, operationId, parameters, type = "OpenApiConnection") {
  const host = { apiId: `/providers/Microsoft.PowerApps/apis/shared_${name}`, connectionName: name, operationId };
  return { type, inputs: { host, parameters } };
}

function onChange(table) {
  const parameters = { "subscriptionRequest/message": 3, "subscriptionRequest/entityname": table };
  return connector(DATAVERSE, "SubscribeWebhookTrigger", parameters, "OpenApiConnectionWebhook");
}

function update(table, value) {
  const recordId = `@triggerOutputs()?['body/${table}id']`;
  return connector(DATAVERSE, "UpdateRecord", { entityName: `${table}s`, recordId, "item/stage": value });
}

/** Each action runs after the previous action, unless it has its own `runAfter`. */
function inTurn(entries) {
  const after = (index) => (index === 0 ? {} : { [entries[index - 1][0]]: SUCCEEDED });
  return Object.fromEntries(entries.map(([name, action], index) => [name, { runAfter: after(index), ...action }]));
}

function flow(entries, trigger = TRIGGER, name = "flow") {
  return { name, properties: { definition: { triggers: { Start: trigger }, actions: inTurn(entries) } } };
}

function nested(depth, name, entries) {
  return depth === 0
    ? entries
    : [[`${name}_${depth}`, { type: "Scope", actions: inTurn(nested(depth - 1, name, entries)) }]];
}

/** Each shape is a function from the approximate number of actions to the JSON of one flow. */
export const RUNNABLE_SHAPES = {
  "a chain of values": (size) => flow(named(size, (index) => compose(previous(index)))),
  "a chain of calls": (size) => flow(named(size, (index) => post(`${previous(index)}?['body/id']`))),
  "a chain written last first": (size) => {
    const secure = { runtimeConfiguration: { secureData: { properties: ["inputs"] } } };
    const chain = inTurn(named(size, (index) => ({ ...compose(previous(index)), ...(index === 0 && secure) })));
    return flow(Object.entries(chain).reverse());
  },
  "a wide fan": (size) => {
    const branches = named(size - 1, () => ({ ...post(), runAfter: {} }));
    const runAfter = Object.fromEntries(branches.map(([name]) => [name, ["Succeeded", "Failed"]]));
    return flow([...branches, ["Join", { ...compose(1), runAfter }]]);
  },
  "deep scopes": (size) =>
    flow(
      times(size / 50, (row) =>
        nested(
          40,
          `S${row}`,
          named(10, () => post(), `A${row}_`),
        ),
      ).flat(),
    ),
  "many variables": (size) =>
    flow([
      ...named(size / 2, (index) => declare(`v${index}`), "V"),
      ...named(size / 2, (index) => append(`v${index}`, `@variables('v${Math.max(0, index - 1)}')`)),
    ]),
  "one variable that all use": (size) =>
    flow([
      ["V", declare("v")],
      ...named(size / 2 - 1, (index) =>
        when("@empty(variables('v'))", [[`B${index}`, append("v", "@take(variables('v'), 1)")]]),
      ),
    ]),
  "many catches": (size) =>
    flow(
      named(size, (index) => ({ ...post(), ...(index % 2 === 1 && { runAfter: { [`A${index - 1}`]: ["Failed"] } }) })),
    ),
  "many claims and exits": (size) =>
    flow(
      times(size / 4, (index) => [
        [`Claim${index}`, connector("contoso-5fonceflow", "ClaimEffect", { "body/key": "@triggerBody()['id']" })],
        [`Lost${index}`, when(`@equals(body('Claim${index}')?['status'], 'done')`, [[`End${index}`, end("Failed")]])],
        [`Post${index}`, post()],
      ]).flat(),
    ),
  "many looks before a create": (size) =>
    flow(
      times(size / 4, (index) => [
        [`List${index}`, connector(DATAVERSE, "ListRecords", { entityName: "accounts" })],
        [`Found${index}`, when(`@empty(body('List${index}')?['value'])`, [[`End${index}`, end("Succeeded")]])],
        [`Add${index}`, connector(DATAVERSE, "CreateRecord", { entityName: "accounts", "item/name": "a" })],
      ]).flat(),
    ),
  "many writes to the trigger's row": (size) =>
    flow(
      named(size, (index) => update("account", index)),
      onChange("account"),
    ),
};

/** All shapes, including those that only `check` can use: a flow that fails at once, and lists of flows. */
export const FLOW_SHAPES = {
  ...RUNNABLE_SHAPES,
  "many unknown names": (size) => flow(named(size, (index) => compose(`@outputs('Step_${index}')`))),
  "many flows": (size) =>
    times(size / 2, (index) =>
      flow(
        named(2, () => post()),
        TRIGGER,
        `flow${index}`,
      ),
    ),
  "flows that start each other in a row": (size) =>
    times(size / 2, (index) =>
      flow(
        [
          ["Post", post()],
          ["Next", startChild(`flow${index + 1}`)],
        ],
        TRIGGER,
        `flow${index}`,
      ),
    ),
  "flows that trigger each other in a row": (size) =>
    times(size, (index) =>
      flow([["Write", update(`table${index + 1}`, 1)]], onChange(`table${index}`), `flow${index}`),
    ),
};
