import { describe, expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN, clientOf } from "../../support/client.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { freePort } from "../../support/postgres-server.mjs";
import { oneRoute, runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

const run = async (options) => runService(oneRoute(await startSink()), options);
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const create = async (service, name, ...scopes) => (await service.api("/tokens", { name, scopes })).body;
const statusWith = async (service, token) => (await service.api("/jobs", undefined, bearer(token))).status;

describe.each(databases)("tokens on $name", ({ place }) => {
  test("a token is shown once, and its name stands for it in the audit log and the ledger", async () => {
    const service = await run(place());
    const { token } = await create(service, "ann", "operate", "ledger");
    await service.api("/dead-letters/discard", { filter: {}, reason: "Tidying" }, bearer(token));
    await service.api("/ledger/claim", { scope: "s", key: "k", owner: "o" }, bearer(token));

    const [tokens, audit] = [await service.list("/tokens"), await service.list("/audit")];
    expect(tokens).toMatchObject([{ name: "admin" }, { name: "ann", scopes: ["operate", "ledger"], revokedAt: null }]);
    expect(audit).toMatchObject([
      { actor: "admin", action: "create-token", selection: { token: "ann", scopes: "operate ledger" } },
      { actor: "ann", action: "discard" },
    ]);
    expect((await service.api("/ledger/effect?scope=s&key=k")).body.history).toMatchObject([{ actor: "ann" }]);
    expect(JSON.stringify([tokens, audit, service.logs])).not.toContain(token);
  });

  test("a revoked token stops at once and keeps its name; revoking it again changes nothing", async () => {
    const service = await run(place());
    const { token } = await create(service, "ann", "read");
    expect(await statusWith(service, token)).toBe(200);
    const first = await service.api("/tokens/ann/revoke", { reason: "Left" });
    const repeat = await service.call("POST", "/api/v1/tokens/ann/revoke", undefined, bearer(ADMIN_TOKEN));

    expect(repeat.body).toEqual(first.body);
    expect(await statusWith(service, token)).toBe(401);
    expect(await create(service, "ann", "read")).toMatchObject({ status: 409, code: "name-taken" });
    expect(await service.list("/audit")).toMatchObject([{ action: "create-token" }, { reason: "Left" }]);
  });

  test("a revoked admin token is reset by a new ONCEFLOW_ADMIN_TOKEN, and not revived by the old one", async () => {
    const data = place();
    const first = await run(data);
    await first.api("/tokens/admin/revoke", { force: true });
    await first.stop();

    const second = await run(data);
    expect(await statusWith(second, ADMIN_TOKEN)).toBe(401);
    await second.stop();

    const third = await run({ ...data, adminToken: "new" });
    expect([await statusWith(third, ADMIN_TOKEN), await statusWith(third, "new")]).toEqual([401, 200]);
  });

  test("the last admin token is not revoked, even by two revocations that race", async () => {
    const service = await run(place());
    await create(service, "reader", "read");
    expect((await service.api("/tokens/admin/revoke", {})).body).toMatchObject({ code: "last-admin-token" });

    const { token } = await create(service, "ann", "admin");
    await Promise.all([service.api("/tokens/admin/revoke", {}), service.api("/tokens/ann/revoke", {}, bearer(token))]);
    expect([await statusWith(service, ADMIN_TOKEN), await statusWith(service, token)].sort()).toEqual([200, 401]);
  });

  test("a start does not make an admin of another token", async () => {
    const data = place();
    const service = await run(data);
    const { token } = await create(service, "mailer", "ledger");
    await service.stop();
    await expect(run({ ...data, adminToken: token })).rejects.toMatchObject({ code: "token-in-use" });
  });
});

test.skipIf(!hasPostgres)("a token that one node revokes is refused by the other", async () => {
  const databaseUrl = newSchemaUrl();
  const [first, second] = [await run({ databaseUrl }), await run({ databaseUrl })];
  const { token } = await create(first, "ann", "read");
  expect(await statusWith(second, token)).toBe(200);
  await first.api("/tokens/ann/revoke", {});
  expect(await statusWith(second, token)).toBe(401);
});

test("/readyz is not 200 before the admin token works", async () => {
  const port = await freePort();
  const early = clientOf(`http://127.0.0.1:${port}`);
  let duringStart;
  const service = await run({
    port,
    adminToken: undefined,
    async handOverAdminToken() {
      duringStart = await early.call("GET", "/readyz");
    },
  });
  expect(duringStart.body).toMatchObject({ status: 503, code: "starting" });
  expect((await service.call("GET", "/readyz")).status).toBe(200);
  expect(await statusWith(service, service.newAdminToken)).toBe(200);
});

test.each([
  ["/tokens", { name: "Ann Smith", scopes: ["read"] }, 400, "name"],
  ["/tokens", { name: "ann", scopes: [] }, 400, "scopes"],
  ["/tokens", { name: "ann", scopes: ["write"] }, 400, "operate"],
  ["/tokens", { name: "admin", scopes: ["read"] }, 409, "already"],
  ["/tokens", { name: "rule", scopes: ["read"] }, 409, "reprocessing rule"],
  ["/tokens/nobody/revoke", {}, 404, "nobody"],
])("POST %s with %j is refused with the cause", async (path, request, status, cause) => {
  const service = await run();
  expect((await service.api(path, request)).body).toMatchObject({ status, detail: expect.stringContaining(cause) });
  expect(await service.list("/audit")).toEqual([]);
});
