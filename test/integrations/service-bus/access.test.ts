import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { entityKeys } from "../../../src/integrations/service-bus/settings.ts";
import { serviceBusSource as source } from "../../../src/integrations/service-bus/source.ts";
import { serviceBusTarget as target } from "../../../src/integrations/service-bus/target.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { startBus } from "../../stand-ins/service-bus/broker.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { spawnService } from "../../support/process.ts";
import { aMessage, fromBus, load } from "./fixtures.ts";

const HOST = "contoso.servicebus.windows.net";
const PORTAL = `Endpoint=sb://${HOST}/;SharedAccessKeyName=listen;SharedAccessKey=MARKED+/=`;
const auth = { type: "entra", tenant: "contoso.test", clientId: "app", secret: "MARKED" };

function probe(type, settings) {
  const parsed = type.settings.parse({ type: "service-bus", queue: "orders", ...settings });
  return type.create(parsed, { clock: systemClock }).probe(new AbortController().signal);
}

test.each([
  { connectionString: PORTAL },
  { connectionString: ` endpoint = sb://${HOST.toUpperCase()}; sharedaccesskeyname=a; sharedaccesskey=b=;\r\n` },
  { connectionString: `Endpoint=sb://${HOST}/;SharedAccessSignature=SharedAccessSignature sr=a&sig=b&se=1&skn=c` },
  { host: HOST, auth },
  { host: `https://${HOST}:443/`, auth },
])("%o names the namespace", (written) => {
  expect(entityKeys.namespace.parse(written).host).toBe(HOST);
});

test.each([
  [{ namespace: { host: HOST } }, "Set connectionString, or host and auth"],
  [{ namespace: { host: "contoso", auth } }, "full name"],
  [{ namespace: { connectionString: PORTAL, auth } }, "says everything"],
  [{ namespace: { connectionString: "MARKED" } }, "no Endpoint"],
  [{ namespace: { connectionString: `Endpoint=sb://${HOST}/` } }, "lacks its key"],
  [{ namespace: { connectionString: `${PORTAL};UseDevelopmentEmulator=true` } }, "localhost only"],
  [{ namespace: { connectionString: `${PORTAL};EntityPath=other` } }, "names another queue"],
  [{ topic: "news", subscription: "erp" }, "either queue or topic"],
  [{ queue: undefined, topic: "news" }, "through a subscription"],
  [{ queue: "orders/$DeadLetterQueue" }, "name alone"],
])("%o is refused", async (settings, words) => {
  const bus = { namespace: () => ({ connectionString: PORTAL }) };
  const { message } = await load(fromBus(bus, { url: "http://127.0.0.1:1" }, settings)).catch((error) => error);
  expect(message).toContain(words);
  expect(message).not.toContain("MARKED");
});

test("probes lock nothing and send nothing", async () => {
  const bus = await startBus();
  bus.entity().add(aMessage("a"));
  expect(await probe(source, { namespace: bus.namespace("listen"), deadLetters: "also" })).toMatchObject([
    { status: "ok", text: expect.stringContaining("has messages") },
    { status: "ok", text: expect.stringContaining("$DeadLetterQueue can be read, and is empty") },
  ]);
  expect(await probe(target, { namespace: bus.namespace("send") })).toMatchObject([
    { status: "ok", text: expect.stringContaining("up to 256KB") },
  ]);
  expect(bus.entity().entries).toMatchObject([{ deliveries: 0 }]);
  expect(bus.entity().locked).toEqual([]);
});

test.each([
  ["source", source, "listen", "send"],
  ["target", target, "send", "listen"],
])("a %s's probe says what is missing", async (_, type, rightPolicy, wrongPolicy) => {
  const bus = await startBus();
  const failure = (words) => [{ status: "failed", text: expect.stringContaining(words) }];
  const namespace = bus.namespace(rightPolicy);
  expect(await probe(type, { namespace: bus.namespace(wrongPolicy) })).toEqual(failure("lacks a right"));
  expect(await probe(type, { namespace, queue: "other" })).toEqual(failure("does not exist"));
  bus.stop();
  expect(await probe(type, { namespace })).toEqual(failure("connection was refused"));
});

// The SDK sends a token over TLS only, so this needs a new process: extra certificates can be trusted only at a start.
test.skipIf(!inject("programs").openssl)(
  "an app registration reads and sends, and the service stops cleanly",
  async () => {
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(temporaryFolder(), name));
    const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=bus -addext subjectAltName=DNS:localhost".split(" ");
    execFileSync("openssl", [...flags, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const entra = await startEntra(systemClock);
    const bus = await startBus(
      { orders: {}, out: {} },
      { tls: { key: readFileSync(key), cert: readFileSync(cert) }, entra },
    );
    bus.entity().add(aMessage("a"));

    const namespace = { host: bus.host, auth: entra.auth };
    const configuration = fromBus(bus, {}, { namespace }, { target: { type: "service-bus", namespace, queue: "out" } });
    configuration.sources.expired = {
      ...configuration.sources.in,
      namespace: { ...namespace, auth: { ...entra.auth, secret: "old" } },
    };
    configuration.routes.out.source = ["in", "expired"];
    const service = await spawnService(configuration, { env: { NODE_EXTRA_CA_CERTS: cert } });

    await expect.poll(service.jobs).toMatchObject([{ state: "completed", attempts: 1 }]);
    expect(bus.entity("out").messages).toHaveLength(1);
    await expect.poll(() => JSON.stringify(service.output.logs)).toContain("Entra ID gave no token");
    expect(await service.kill("SIGTERM")).toBe(0);
  },
);
