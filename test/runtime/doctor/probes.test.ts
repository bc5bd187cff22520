import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { SMTPServer } from "smtp-server";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { credentialWarnings } from "../../../src/integrations/http/probe.ts";
import { httpSettings } from "../../../src/integrations/http/settings.ts";
import { runCheck } from "../../../src/runtime/doctor.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl, postgresUrl } from "../../support/postgres.ts";
import { freePort, query } from "../../support/postgres-server.mjs";
import { openTestStore } from "../../support/stores.ts";
import { diagnose, routesTo } from "./run.ts";

test("no URL that could start a flow gets a request, and what is left is said to be untried", async () => {
  const [sink, entra] = [await startSink(), await startEntra(systemClock)];
  const url = `${sink.url}/run?sig=MARKED`;
  const report = await diagnose({
    routes: {
      signed: { source: "in", target: { type: "http", url }, fetch: { url }, lookup: { url } },
      ...routesTo({
        token: { type: "http", url: sink.url, auth: entra.auth },
        chosen: { type: "http", url: "@{triggerBody()?['url']}", allowOrigins: [sink.url] },
      }),
    },
    alerts: { channels: { ops: { type: "webhook", url }, chat: { type: "teams", url } }, heartbeat: { url } },
    tracing: { url },
  });
  const parts = ["target signed", "fetch signed", "lookup signed", "target chosen", "channel ops", "channel chat"];
  for (const part of [...parts, "service heartbeat", "service tracing"]) {
    expect(report[part]).toMatch(/^ok: \S+ takes connections.\nuntried: Whether .*$/);
  }
  expect(report["target token"]).toContain("ok: Entra ID gives a token");
  expect(sink.calls).toEqual([]);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(["MARKED", ...entra.issued.keys()].join("|")));
});

test("a closed port and a wrong secret are named, and the secret is not", async () => {
  const entra = await startEntra(systemClock);
  const target = {
    type: "http",
    url: `http://127.0.0.1:${await freePort()}`,
    auth: { ...entra.auth, secret: "MARKED" },
  };
  const { "target erp": lines } = await diagnose({ routes: routesTo({ erp: target }) });
  expect(lines).toMatch(/^failed: .*connection was refused.*\nfailed: .*the secret is wrong/);
  expect(lines).not.toContain("MARKED");
});

test("a flow's URL with no credential at all is warned of", () => {
  const about = (url) => credentialWarnings(httpSettings.parse({ type: "http", url }));
  const flow = "https://prod-1.westeurope.logic.azure.com:443/workflows/1/triggers/manual/paths/invoke?api-version=1";
  expect(about(flow)).toMatchObject([{ status: "warning" }]);
  expect([...about(`${flow}&sig=1`), ...about("https://example.com/orders")]).toEqual([]);
});

test("a key set must hold keys, and publicUrl must lead to Onceflow", async () => {
  const keys = JSON.stringify({ keys: [{ kty: "RSA" }] });
  const site = await startSink(({ url }) => ({ status: 200, body: url === "/keys" ? keys : "<html>Welcome</html>" }));
  const jwt = (path) => ({
    type: "webhook",
    auth: { type: "jwt", keySet: site.url + path, issuer: "a", audience: "b", claims: { appid: "c" } },
  });
  const report = await diagnose({ sources: { good: jwt("/keys"), page: jwt("/") }, publicUrl: site.url });
  expect(report["source good"]).toMatch(/^ok: .*\nuntried: .*\/hooks\/good/);
  expect(report["source page"]).toMatch(/^failed: .*jwks_uri/);
  expect(report["service publicUrl"]).toMatch(/^warning: .*something else answered 200/);
  expect(site.calls.map(({ method, url }) => `${method} ${url}`).sort()).toEqual([
    "GET /",
    "GET /healthz",
    "GET /keys",
  ]);
});

test("folders are judged and left as they were, and a handler's code is not run", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "inbox"));
  writeFileSync(join(folder, "inbox", "a.txt"), "a");
  writeFileSync(join(folder, "run.mjs"), 'import fs from "fs"; fs.mkdirSync(new URL("ran", import.meta.url));');
  const settings = {
    sources: {
      in: { type: "folder", path: "inbox", onDone: { moveTo: "done/today" } },
      unmounted: { type: "folder", path: "share" },
      loop: { type: "folder", path: "inbox", onDone: { moveTo: "inbox" } },
    },
    routes: routesTo({
      out: { type: "folder", path: "." },
      file: { type: "folder", path: "run.mjs" },
      code: { type: "handler", path: "run.mjs" },
      pulled: { type: "pull" },
    }),
    limits: { minFreeDisk: "900000GB" },
  };
  expect(await diagnose(settings, { folder })).toMatchObject({
    "source in": expect.stringMatching(/^ok: .* write in .*inbox.\nok: .* make .*today/),
    "source unmounted": expect.stringMatching(/^failed: .*mount it/),
    "source loop": expect.stringMatching(/^failed: .*without end/),
    "target out": expect.stringMatching(/^ok: /),
    "target file": expect.stringMatching(/^failed: .*is a file/),
    "target code": expect.stringContaining("untried: Whether it loads"),
    "target pulled": expect.stringMatching(/^untried: .*consume/),
    "service snapshots": expect.stringMatching(/^failed: .*Make room/),
    "service alerts": expect.stringMatching(/^warning: Nobody is told.*in, unmounted, loop/),
  });
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["inbox", "inbox/a.txt", "onceflow.yaml", "run.mjs"]);
});

test("an error that was not foreseen fails its own check, and its words are not shown", async () => {
  const probe = () => Promise.reject(new TypeError("Invalid URL: ?sig=MARKED"));
  expect((await runCheck({ probe }, 1_000, systemClock)).results).toEqual([
    { status: "failed", text: "Trying it failed in a way that Onceflow did not foresee (TypeError)." },
  ]);
});

test.skipIf(!inject("programs").openssl)("certificates and a mail password are tried, and no mail begins", async () => {
  const cwd = temporaryFolder();
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail -keyout key -out cert";
  execFileSync("openssl", [...args.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd, stdio: "ignore" });
  const [cert, key] = ["cert", "key"].map((name) => readFileSync(join(cwd, name), "utf8"));
  const senders = [];
  const smtp = new SMTPServer({
    ...{ cert, key, disableReverseLookup: true, closeTimeout: 1 },
    onAuth: ({ password }, _session, done) => (password === "right" ? done(null, { user: 1 }) : done(Error(password))),
    onMailFrom: (sender, _session, done) => done(void senders.push(sender)),
  }).on("error", () => {});
  const site = createServer({ cert, key });
  await Promise.all([smtp, site].map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  onTestFinished(() => site.close() && smtp.close());

  const server = { host: "127.0.0.1", port: smtp.server.address().port, ca: cert };
  const mail = { type: "email", ...server, username: "ann", from: "a@example.com", to: "b@example.com" };
  const report = await diagnose({
    routes: routesTo({ erp: { type: "http", url: `https://127.0.0.1:${site.address().port}` } }),
    alerts: { channels: { good: { ...mail, password: "right" }, wrong: { ...mail, password: "MARKED" } } },
  });
  expect(report["target erp"]).toMatch(/^failed: .*not trusted.*NODE_EXTRA_CA_CERTS/);
  expect(report["channel good"]).toMatch(/^ok: .*\nuntried: .*alerts test good$/);
  expect(report["channel wrong"]).toMatch(/^failed: .*refused the user or its credential/);
  expect(report["channel wrong"]).not.toContain("MARKED");
  expect(senders).toEqual([]);
});

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  const storeAt = async (databaseUrl) => (await diagnose({}, { databaseUrl }))["service store"];

  test("a schema is not made by trying it", async () => {
    const databaseUrl = newSchemaUrl();
    expect(await storeAt(databaseUrl)).toMatch(/^ok: The role may set up/);
    expect(await storeAt(databaseUrl)).toMatch(/^ok: The role may set up/);
    await openTestStore({ databaseUrl });
    expect(await storeAt(databaseUrl)).toMatch(/^ok: The role may use/);
  });

  test("a missing right, database or place for snapshots is named", async () => {
    await query(postgresUrl, "create role visitor login");
    const changed = (parts) => Object.assign(new URL(postgresUrl), parts).href;
    expect(await storeAt(newSchemaUrl(changed({ username: "visitor" })))).toMatch(/^failed: .*no CREATE/);
    expect(await storeAt(changed({ pathname: "/absent" }))).toMatch(/^failed: .*Create the database/);
    const report = await diagnose({ sources: { in: { type: "folder", path: "." } } }, { databaseUrl: newSchemaUrl() });
    expect(report["service snapshots"]).toMatch(/^failed: .*Set snapshots/);
  });
});
