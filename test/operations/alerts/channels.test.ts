import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { onceflow } from "../../cli/run.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { alertFixture, CONSOLE } from "./fixture.ts";

const MARKUP = "<b>[x](https://example.com)</b> {{DATE(2026)}}\r\nBcc: eve@example.com\u202e";
const MAIL = { type: "email", host: "127.0.0.1", from: "onceflow@example.com", to: ["ops@example.com"] };

async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo: ({ address }, _session, done) => done(address.startsWith("gone") ? new Error("No such user") : null),
    async onData(stream, { envelope, secure, user }, done) {
      const [head, ...body] = (await text(stream)).split("\r\n\r\n");
      const unquoted = body
        .join("\r\n\r\n")
        .replaceAll("=\r\n", "")
        .replace(/=([\dA-F]{2})/g, (_all, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), secure, user, head, body: unquoted });
      done();
    },
    ...options,
  });
  // A client that distrusts the certificate hangs up, which the server reports.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { mails, port: server.server.address().port };
}

async function withChannels(channels) {
  const { start, clock } = await alertFixture({ rules: {}, alerts: { channels } });
  const service = await start();
  const tryOut = async (name) => (await service.api(`/alerts/channels/${name}/test`, {})).body;
  return { service, clock, tryOut };
}

test("a test of an unknown channel says where the names are listed", async () => {
  const { tryOut } = await withChannels({});
  expect(await tryOut("opps")).toMatchObject({ code: "not-found", detail: expect.stringContaining("alerts channels") });
});

test("an alert reaches a mail server and Teams, where text from outside stays text", async () => {
  const [{ mails, port }, teams] = [
    await startMailServer({ disabledCommands: ["STARTTLS"] }),
    await startSink(() => 202),
  ];
  const { start, pass, flow } = await alertFixture({
    rules: { failed: { type: "dead-letters", owner: MARKUP } },
    alerts: { channels: { mail: { ...MAIL, port, tls: "none" }, chat: { type: "teams", url: teams.url } } },
  });
  const service = await start();
  flow.answer = () => 400;
  await service.send("crm", {});
  await service.idle();
  await pass(3_000);
  await expect.poll(() => [mails.length, teams.calls.length]).toEqual([1, 1]);
  const link = `${CONSOLE}/dead-letters?route=erp&reason=rejected`;

  const [{ to, head, body }] = mails;
  expect(to).toEqual(["ops@example.com"]);
  expect(head).toContain("Subject: [Onceflow] Action needed: failed (erp)");
  expect(head).toContain("Content-Type: text/plain");
  expect(body).toContain("Owner: <b>[x](https://example.com)</b> {{DATE(2026)}} Bcc: eve@example.com \r\n");
  expect(body).toContain(link);

  const { type, attachments } = JSON.parse(teams.calls[0].text);
  const [{ contentType, content }] = attachments;
  expect([type, contentType, content.type]).toEqual([
    "message",
    "application/vnd.microsoft.card.adaptive",
    "AdaptiveCard",
  ]);
  expect(content.actions.map(({ url }) => url)).toEqual([link, `${CONSOLE}/events/1`]);
  expect(new Set(content.body.map((block) => block.type))).toEqual(new Set(["RichTextBlock"]));
  const shown = content.body.map(({ inlines }) => inlines.map((run) => run.text).join("")).join("\n");
  expect(shown).toContain("Error: The target answered 400 Bad Request.");
  expect(shown).toContain("Owner: <b>[x]");
  expect(shown).not.toMatch(/:\/\/|\{\{|\r|\u202e/);
});

describe.skipIf(!inject("programs").openssl)("mail over TLS", () => {
  test.each(["starttls", "implicit"])("%s signs in, and only to a server that it trusts", async (tls) => {
    const cwd = temporaryFolder();
    const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail -keyout key -out cert";
    execFileSync("openssl", [...args.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd, stdio: "ignore" });
    const [cert, key] = ["cert", "key"].map((name) => readFileSync(join(cwd, name), "utf8"));
    const entra = await startEntra(new VirtualClock());
    const { mails, port } = await startMailServer({
      cert,
      key,
      secure: tls === "implicit",
      authMethods: ["PLAIN", "XOAUTH2"],
      onAuth: ({ username, password, accessToken }, _session, done) =>
        password === "password-secret" || entra.admits(accessToken, "https://outlook.office365.com")
          ? done(null, { user: username })
          : done(new Error(`Not ${password}`)),
    });
    const untrusting = { ...MAIL, port, tls, username: "ann", password: "password-secret" };
    const good = { ...untrusting, ca: cert };
    const app = { ...good, username: "bot", password: undefined, auth: entra.auth };
    const { tryOut } = await withChannels({ good, untrusting, app, wrong: { ...good, password: "wrong-secret" } });

    expect(await tryOut("good")).toEqual({ delivered: true, error: null });
    expect(await tryOut("untrusting")).toEqual({ delivered: false, error: expect.stringContaining("certificate") });
    expect(await tryOut("wrong")).toEqual({
      delivered: false,
      error: "The mail was not sent, because the server refused the user or its credential (535).",
    });
    expect(mails).toMatchObject([{ secure: true, user: "ann" }]);

    expect(await tryOut("app")).toEqual({ delivered: true, error: null });
    entra.issued.clear();
    expect(await tryOut("app")).toMatchObject({ delivered: false, error: expect.stringContaining("credential") });
    expect(await tryOut("app")).toEqual({ delivered: true, error: null });
    expect(mails.map(({ user }) => user)).toEqual(["ann", "bot", "bot"]);
  });
});

test("a mail that does not reach everyone says why", async () => {
  const { mails, port } = await startMailServer({ disabledCommands: ["STARTTLS"] });
  const plain = { ...MAIL, port, tls: "none" };
  const { tryOut } = await withChannels({
    unencrypted: { ...MAIL, port },
    nobody: { ...plain, to: "gone@example.com" },
    some: { ...plain, to: ["gone@example.com", "ops@example.com"] },
  });
  expect(await tryOut("unencrypted")).toEqual({ delivered: false, error: expect.stringContaining("start TLS") });
  expect(await tryOut("nobody")).toEqual({ delivered: false, error: expect.stringContaining("every recipient (550)") });
  expect(await tryOut("some")).toEqual({ delivered: true, error: "The server refused 1 of the 2 recipients." });
  expect(mails).toMatchObject([{ to: ["ops@example.com"] }]);
});

test("a mail server that never greets is hung up on", async () => {
  const mute = createServer((socket) => socket.on("error", () => {}).resume());
  await once(mute.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => mute.close());
  const { tryOut, clock } = await withChannels({ mail: { ...MAIL, port: mute.address().port } });
  const [connected, result] = [once(mute, "connection"), tryOut("mail")];
  const [socket] = await connected;
  const closed = new Promise((resolve) => socket.on("close", resolve));
  clock.advance(12_000);
  expect(await result).toEqual({ delivered: false, error: expect.stringContaining("the timeout of 12s ran out") });
  await closed;
});

test("the command line tests a channel, and lists and acknowledges alerts", async () => {
  const { start, pass, pager, notices } = await alertFixture({ rules: { quiet: { type: "silence", after: "1m" } } });
  const service = await start();
  const run = (...args) =>
    onceflow(["alerts", ...args], { env: { ONCEFLOW_URL: service.url, ONCEFLOW_TOKEN: ADMIN_TOKEN } });

  expect(await run("test", "ops")).toMatchObject({ code: 0, stdout: expect.stringContaining("took the test") });
  expect(notices()).toMatchObject([{ state: "test" }]);
  await pass(70_000);
  pager.answer = () => 401;
  const results = await Promise.all([
    run("test", "ops"),
    run("test", "opps"),
    run(),
    run("channels"),
    run("acknowledge", "1"),
  ]);
  expect(results).toMatchObject([
    { code: 1, stderr: expect.stringContaining("The receiver answered 401.") },
    { code: 1, stderr: expect.stringContaining('channel named "opps"') },
    { code: 0, stdout: expect.stringMatching(/1 +firing +quiet/) },
    { code: 0, stdout: expect.stringMatching(/ops +webhook/) },
    { code: 0, stdout: "Alert 1 is acknowledged by admin.\n" },
  ]);
});
