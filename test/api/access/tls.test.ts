import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { ADMIN_TOKEN, clientOf } from "../../support/client.ts";
import { FROM_CONSOLE, runWith } from "./browser.ts";

describe.skipIf(!inject("programs").openssl)("TLS", () => {
  let folder;
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name), "utf8");
  const files = (name) => ({ certificate: path(`${name}.crt`), key: path(`${name}.key`) });
  const run = (tls, { hooks, ...options } = {}) =>
    runWith({ server: { tls: { ...files("server"), ...tls }, hooks } }, options);
  const needing = (requiredFor) => ({ clientCertificates: { ca: path("root.crt"), requiredFor } });

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "onceflow-"));
    const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
    const make = (name, more = "") =>
      openssl(
        `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} ` +
          `-addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt${more}`,
      );
    for (const name of ["root", "stranger"]) make(name);
    for (const name of ["server", "renewed", "sender"]) make(name, " -CA root.crt -CAkey root.key");
    openssl("pkey -in server.key -aes256 -passout pass:MARKED -out locked.key");
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  /** Each call is a new connection. `as` names the client's certificate, and an `agent` resumes TLS sessions. */
  function call(url, { as, content, agent = false } = {}) {
    const identity = as && { cert: read(`${as}.crt`), key: read(`${as}.key`) };
    const headers = { ...FROM_CONSOLE, "content-type": "application/json" };
    const options = { method: content ? "POST" : "GET", headers, agent, ca: read("root.crt"), ...identity };
    return new Promise((resolve, reject) => {
      const answered = async (response) => {
        const { statusCode: status, headers, socket } = response;
        const [server, isResumed] = [socket.getPeerCertificate().subject?.CN, socket.isSessionReused()];
        resolve({ status, headers, server, isResumed, text: await text(response) });
      };
      request(url, options, answered).on("error", reject).end(JSON.stringify(content));
    });
  }
  const send = (url, options) => call(`${url}/hooks/in`, { content: {}, ...options });

  test("hooks and the console are served over HTTPS alone, from files as Windows saves them", async () => {
    for (const name of ["server.crt", "locked.key"]) {
      writeFileSync(path(`windows-${name}`), `\ufeff${read(name).replaceAll("\n", "\r\n")}`);
    }
    const saved = { certificate: path("windows-server.crt"), key: path("windows-locked.key"), passphrase: "MARKED" };
    const { url } = await run(saved);
    await expect(clientOf(url.replace("https:", "http:")).send("in", {})).rejects.toThrow();
    expect((await send(url)).status).toBe(202);
    const { headers } = await call(`${url}/api/v1/session`, { content: { token: ADMIN_TOKEN } });
    expect(headers["set-cookie"][0]).toMatch(/^__Host-.*; Secure/);
    expect(headers["strict-transport-security"]).toBeDefined();
  });

  test("hooks need a certificate from the authority, also on a resumed session, and the console needs none", async () => {
    const { url } = await run(needing("hooks"));
    for (const [as, status] of [
      ["sender", 202],
      ["stranger", 403],
      [undefined, 403],
    ]) {
      const agent = new Agent();
      expect(await send(url, { as, agent })).toMatchObject({ status, isResumed: false });
      expect(await send(url, { as, agent })).toMatchObject({ status, isResumed: true });
    }
    expect((await send(url)).text).toContain("client-certificate-required");
    expect((await call(`${url}/api/v1/session`)).status).toBe(200);
  });

  test("if everything needs a certificate, neither port answers without one", async () => {
    const { url, hooksUrl } = await run(needing("everything"), { hooks: { port: 0 } });
    for (const health of [`${url}/healthz`, `${hooksUrl}/healthz`]) {
      for (const as of [undefined, "stranger"]) await expect(call(health, { as })).rejects.toThrow();
      expect((await call(health, { as: "sender" })).status).toBe(200);
    }
    expect((await send(hooksUrl, { as: "sender" })).status).toBe(202);
  });

  test("a renewed certificate is taken up on both ports, once both of its files are there", async () => {
    const install = (name, type) => writeFileSync(path(`live.${type}`), read(`${name}.${type}`));
    for (const type of ["crt", "key"]) install("server", type);
    const clock = new VirtualClock(Date.now());
    const { url, hooksUrl, logs } = await run(files("live"), { hooks: { port: 0 }, clock });
    async function servedAfter(message) {
      clock.advance(60_000);
      await expect.poll(() => logs.map(({ msg }) => msg)).toContain(message);
      return [(await call(`${url}/healthz`)).server, (await send(hooksUrl)).server];
    }

    install("renewed", "crt");
    expect(await servedAfter("certificate not renewed")).toEqual(["server", "server"]);
    install("renewed", "key");
    expect(await servedAfter("certificate renewed")).toEqual(["renewed", "renewed"]);
  });

  test("a file that cannot be used stops the start, with its setting and the cause", async () => {
    writeFileSync(path("cut.crt"), read("server.crt").slice(0, 200));
    const mistakes = [
      [{ key: path("missing.key") }, /tls\.key: .*missing\.key cannot be read: no such file/],
      [{ key: path("sender.key") }, /is not the key of the first certificate/],
      [{ key: path("server.crt") }, /holds no private key/],
      [{ key: path("locked.key") }, /password is missing or wrong/],
      [{ key: read("server.key") }, /^server\.tls\.key: the value is PEM text\. Give a file's path\.$/],
      [{ certificate: path("server.key") }, /tls\.certificate: .* holds no certificate/],
      [{ certificate: path("cut.crt") }, /damaged/],
      [{ clientCertificates: { ca: path("sender.crt") } }, /clientCertificates\.ca: .* no root/],
    ];
    for (const [tls, cause] of mistakes) await expect(run(tls)).rejects.toThrow(cause);
    await expect(run({}, { clock: new VirtualClock(Date.now() + 3 * 86_400_000) })).rejects.toThrow("expired at");
  });
});
