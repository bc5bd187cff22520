import { FLOW_AUDIENCE } from "./entra.ts";
import { startSink } from "./sink.ts";

const WORKFLOW = `/powerautomate/automations/direct/workflows/${"0a".repeat(16)}`;
const TRIGGER = `${WORKFLOW}/triggers/manual/paths/invoke`;
export const SIG = "s1gnature-of_the-flow";

export function flowError(status, code, message = "Words of the platform.") {
  const body = JSON.stringify({ error: { code, message } });
  return { status, headers: { "content-type": "application/json" }, body };
}

/** What a run can do, as values for `flow.run`. */
export const runs = {
  withoutResponse: () => ({ status: 202 }),
  responding: (status, body) => () => ({ status, body }),
  /** The Response action is asynchronous: polls get 202 until `run.response` is set. */
  asynchronous: (run) => ({ status: 202, headers: { location: run.location, "retry-after": "2" } }),
  tooSlow: () => flowError(504, "ResponseTimeout"),
  failingBeforeResponse: () => flowError(502, "NoResponse"),
};

/**
 * A stand-in for a flow's HTTP trigger, which refuses what the platform is documented or reported to refuse.
 * With `entra` it wants that service's token, and otherwise its `sig`. Every field can be changed at any time.
 */
export async function startFlow({ entra, ...fields } = {}) {
  const server = await startSink(answer);
  const query = entra ? "api-version=1" : `api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=${SIG}`;
  const flow = {
    url: `${server.url}${TRIGGER}?${query}`,
    calls: server.calls,
    runs: [],
    state: "Enabled",
    isThrottled: false,
    admitsCaller: true,
    requiredFields: [],
    condition: () => true,
    run: runs.withoutResponse,
    ...fields,
  };

  function answer(call) {
    const { pathname, searchParams } = new URL(call.url, server.url);
    const polled = flow.runs.find(({ id }) => pathname === `${WORKFLOW}/runs/${id}`);
    if (pathname !== TRIGGER && !polled) return flowError(404, "WorkflowNotFound");
    if (!searchParams.has("api-version")) return flowError(400, "MissingApiVersionParameter");
    if (call.method !== (polled ? "GET" : "POST")) return flowError(400, "TriggerRequestMethodNotValid");
    return refuseCaller(searchParams.get("sig"), call.headers.authorization) ?? (polled ? poll(polled) : trigger(call));
  }

  function refuseCaller(sig, authorization) {
    if (sig && authorization) return flowError(401, "DirectApiRequestHasMoreThanOneAuthorization");
    const isKnown = entra ? entra.admits(/^Bearer (.+)/.exec(authorization)?.[1], FLOW_AUDIENCE) : sig === SIG;
    if (!isKnown) return flowError(401, "AuthorizationFailed");
    return flow.admitsCaller ? undefined : flowError(403, "Forbidden");
  }

  function trigger({ headers, text }) {
    if (flow.state !== "Enabled") return flowError(400, "WorkflowTriggerIsNotEnabled", `Its state is '${flow.state}'.`);
    if (flow.isThrottled) return { ...flowError(429, "WorkflowRequestsThrottled"), headers: { "retry-after": "30" } };
    const body = text ? JSON.parse(text) : {};
    if (!flow.requiredFields.every((name) => name in body)) return flowError(400, "TriggerInputSchemaMismatch");
    if (!flow.condition(body)) return 202;

    const id = `0858${String(flow.runs.length + 1).padStart(25, "0")}CU01`;
    const run = { id, headers, body, polls: 0, location: `${server.url}${WORKFLOW}/runs/${id}?${query}` };
    flow.runs.push(run);
    return fromRun(run, flow.run(run));
  }

  function poll(run) {
    run.polls++;
    return fromRun(run, run.response ?? runs.asynchronous(run));
  }

  return flow;
}

function fromRun({ id }, reply) {
  return { ...reply, headers: { ...reply.headers, "x-ms-workflow-run-id": id } };
}
