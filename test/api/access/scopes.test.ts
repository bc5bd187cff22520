import Fastify from "fastify";
import { expect, test } from "vitest";
import { requireScopes } from "../../../src/api/access/scopes.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

const SCOPES = ["read", "operate", "ledger", "consume", "send", "admin"];
const READERS = ["read", "operate", "admin"];
const OPERATORS = ["operate", "admin"];
const FLOWS = ["ledger", "admin"];
const CONSUMERS = ["consume", "admin"];
const SENDERS = ["send", "admin"];
const ADMINS = ["admin"];
const ANYONE = ["no token", "a wrong token", "a revoked token", ...SCOPES];

const ADMITTED = {
  "GET /healthz": ANYONE,
  "GET /readyz": ANYONE,
  "POST /callbacks/{token}": ANYONE,
  "GET /downloads/{token}": ANYONE,
  "GET /replies/{token}": ANYONE,
  "GET /api/v1/session": ANYONE,
  "GET /api/v1/session/oidc": ANYONE,
  "POST /api/v1/session": ANYONE,
  "DELETE /api/v1/session": ANYONE,
  "GET /metrics": READERS,
  "GET /api/v1/overview": READERS,
  "GET /api/v1/files": READERS,
  "GET /api/v1/files/waiting": READERS,
  "GET /api/v1/files/ignored": READERS,
  "GET /api/v1/activity": READERS,
  "GET /api/v1/search": READERS,
  "GET /api/v1/routes": READERS,
  "POST /api/v1/routes/{name}/pause": OPERATORS,
  "POST /api/v1/sources/{name}/deliver": OPERATORS,
  "POST /api/v1/sources/{name}/skip": OPERATORS,
  "POST /api/v1/routes/{name}/resume": OPERATORS,
  "GET /api/v1/events": READERS,
  "GET /api/v1/events/{id}": READERS,
  "GET /api/v1/events/{id}/body": READERS,
  "GET /api/v1/events/{id}/file": READERS,
  "GET /api/v1/events/{id}/trace": READERS,
  "GET /api/v1/events/{id}/runs": READERS,
  "POST /api/v1/explain": READERS,
  "POST /api/v1/evaluate": READERS,
  "GET /api/v1/jobs": READERS,
  "GET /api/v1/jobs/{id}": READERS,
  "GET /api/v1/jobs/{id}/body": READERS,
  "GET /api/v1/jobs/{id}/file": READERS,
  "POST /api/v1/jobs/withdraw": OPERATORS,
  "GET /api/v1/dead-letters": READERS,
  "GET /api/v1/dead-letters/groups": READERS,
  "GET /api/v1/dead-letters/export": READERS,
  "POST /api/v1/dead-letters/reprocess": OPERATORS,
  "POST /api/v1/dead-letters/discard": OPERATORS,
  "POST /api/v1/dead-letters/confirm": OPERATORS,
  "GET /api/v1/audit": READERS,
  "GET /api/v1/audit/{id}": READERS,
  "GET /api/v1/audit/{id}/jobs": READERS,
  "GET /api/v1/ledger": READERS,
  "GET /api/v1/ledger/effect": READERS,
  "POST /api/v1/ledger/claim": FLOWS,
  "POST /api/v1/ledger/extend": FLOWS,
  "POST /api/v1/ledger/complete": FLOWS,
  "POST /api/v1/ledger/fail": FLOWS,
  "POST /api/v1/ledger/settle": OPERATORS,
  "GET /api/v1/pull/routes": CONSUMERS,
  "POST /api/v1/pull/receive": CONSUMERS,
  "POST /api/v1/pull/extend": CONSUMERS,
  "POST /api/v1/pull/complete": CONSUMERS,
  "POST /api/v1/pull/abandon": CONSUMERS,
  "POST /api/v1/pull/dead-letter": CONSUMERS,
  "GET /api/v1/subscriptions": READERS,
  "GET /api/v1/subscriptions/routes": CONSUMERS,
  "POST /api/v1/subscriptions": CONSUMERS,
  "DELETE /api/v1/subscriptions/{id}": CONSUMERS,
  "GET /api/v1/send/sources": SENDERS,
  "POST /api/v1/send": SENDERS,
  "GET /api/v1/alerts": READERS,
  "GET /api/v1/alerts/rules": READERS,
  "GET /api/v1/alerts/channels": READERS,
  "POST /api/v1/alerts/{id}/acknowledge": OPERATORS,
  "POST /api/v1/alerts/channels/{name}/test": OPERATORS,
  "POST /api/v1/erase": ADMINS,
  "GET /api/v1/backup": ADMINS,
  "POST /api/v1/configuration/reload": ADMINS,
  "GET /api/v1/tokens": ADMINS,
  "POST /api/v1/tokens": ADMINS,
  "POST /api/v1/tokens/{name}/revoke": ADMINS,
};

async function setUp() {
  const service = await runService(oneRoute(await startSink()));
  const bearer = async (name, scope) => {
    const { token } = (await service.api("/tokens", { name, scopes: [scope] })).body;
    return { authorization: `Bearer ${token}` };
  };
  const callers = {
    "no token": {},
    "a wrong token": { authorization: "Bearer wrong" },
    "a revoked token": await bearer("revoked", "admin"),
  };
  await service.api("/tokens/revoked/revoke", {});
  for (const scope of SCOPES) callers[scope] = await bearer(`only-${scope}`, scope);
  return { service, callers };
}

test("every route that the service describes admits exactly the callers in the table", async () => {
  const { service, callers } = await setUp();
  const { paths } = (await service.call("GET", "/api/v1/openapi.json")).body;
  const admitted = {};
  for (const [path, operations] of Object.entries(paths)) {
    for (const method of Object.keys(operations).map((name) => name.toUpperCase())) {
      const route = `${method} ${path}`;
      admitted[route] = [];
      for (const [caller, headers] of Object.entries(callers)) {
        const sent = { ...headers, "x-onceflow-console": "1" };
        const { status } = await service.call(method, path.replace(/{\w+}/, "1"), undefined, sent);
        if (status !== (SCOPES.includes(caller) ? 403 : 401)) admitted[route].push(caller);
      }
    }
  }
  expect(admitted).toEqual(ADMITTED);
});

test("a refusal names the scope that is needed, as does the OpenAPI document", async () => {
  const { service, callers } = await setUp();
  const { body, headers } = await service.api("/ledger/claim", {}, callers.operate);
  expect(body).toMatchObject({ status: 403, code: "forbidden", detail: expect.stringContaining("scope ledger") });
  expect(headers["www-authenticate"]).toBe('Bearer error="insufficient_scope", scope="ledger"');

  const { paths } = (await service.call("GET", "/api/v1/openapi.json")).body;
  expect(paths["/api/v1/ledger/claim"].post.security).toEqual([{ token: ["ledger"] }]);
});

test("HEAD and a trailing slash need the scope of their route", async () => {
  const { service, callers } = await setUp();
  const statusOf = async (caller) => (await service.call("HEAD", "/api/v1/tokens/", undefined, caller)).status;
  expect([await statusOf(callers.read), await statusOf(callers.admin)]).toEqual([403, 200]);
});

test("a route that has no scope cannot be added", () => {
  const app = Fastify();
  requireScopes(app, {});
  expect(() => app.get("/api/v1/forgotten", () => ({}))).toThrow("GET /api/v1/forgotten has no scope");
});
