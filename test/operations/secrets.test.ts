import { once } from "node:events";
import { text as readText } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { describe, expect, onTestFinished, test } from "vitest";
import { PUBLIC_URL, runScene } from "../e2e/flow-calls/fixture.ts";
import { startCollector } from "../stand-ins/otlp-collector.ts";
import { startSink } from "../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../support/client.ts";
import { writeConfiguration } from "../support/service.ts";
import { databases } from "../support/stores.ts";
import { scrape } from "./metrics/scrape.ts";

/** Every planted secret contains this mark, along with the place where the secret was planted. */
const MARK = "zqplanted";
const planted = (place) => `${MARK}-${place}-0123456789abcdef`;
const variable = (name) => `\${${name}}`;

async function startMailbox() {
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    async onData(stream, _session, done) {
      // Quoted-printable could break a line inside a mark.
      mails.push((await readText(stream)).replaceAll("=\r\n", ""));
      done();
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { mails, port: server.server.address().port };
}

/** Answers with this status, and quotes all that it was sent. */
const quoting = (status, { url, headers, text }) => ({ status, body: JSON.stringify({ url, headers, text }) });

function configurationFor({ flow, channel, deadChannel, mailbox, collector }) {
  const url = `${flow.url}/run?sig=${planted("sig")}`;
  const target = { type: "http", url, headers: { "x-api-key": planted("target-header") } };
  const route = (settings) => ({ source: "in", retry: { attempts: 1 }, target, ...settings });
  const onlyDone = "@equals(triggerBody()?['status'], 200)";
  return {
    publicUrl: PUBLIC_URL,
    sources: {
      in: {
        type: "webhook",
        auth: { type: "token", secrets: [planted("source")] },
        contract: { schema: { properties: { status: { type: "integer" } }, additionalProperties: { type: "string" } } },
      },
    },
    routes: {
      out: route({ key: "@concat(triggerBody()?['iban'], string(triggerBody()?['status']))" }),
      filtering: route({ when: `@equals(triggerBody()?['iban'], '${variable("WANTED")}')` }),
      miskeyed: route({ when: onlyDone, key: "@int(triggerBody()?['iban'])" }),
      misheaded: route({ when: onlyDone, target: { ...target, headers: { "x-note": "@triggerBody()?['note']" } } }),
      calling: route({ when: onlyDone, target: { ...target, callback: true } }),
    },
    alerts: {
      channels: {
        hook: { type: "webhook", url: `${channel.url}/?sig=${planted("channel")}` },
        teams: { type: "teams", url: `${channel.url}/?sig=${planted("teams")}` },
        mail: { type: "email", host: "127.0.0.1", port: mailbox.port, tls: "none", from: "a@x.test", to: "b@x.test" },
        dead: { type: "webhook", url: `${deadChannel.url}/${planted("dead-channel")}` },
      },
      rules: { dead: { type: "dead-letters" } },
    },
    tracing: { url: `${collector.url}/${planted("collector")}`, headers: { "x-api-key": planted("collector-key") } },
  };
}

describe.each(databases)("on $name", (database) => {
  test("planted secrets and payload values are in no log, metric, span, alert or error", async () => {
    const flow = await startSink((call, response) => {
      const { status } = JSON.parse(call.text);
      return status === 0 ? void response.destroy() : quoting(status, call);
    });
    const [channel, deadChannel] = [await startSink(), await startSink((call) => quoting(500, call))];
    const [mailbox, collector] = [await startMailbox(), await startCollector((call) => quoting(400, call))];
    const configuration = configurationFor({ flow, channel, deadChannel, mailbox, collector });
    const service = await runScene(configuration, { ...database.place(), env: { WANTED: planted("variable") } });
    const { api, call, inTime } = service;
    const send = (body, secret = planted("source")) =>
      call("POST", `/hooks/in?ref=${planted("query")}`, body, {
        authorization: `Bearer ${secret}`,
        "x-extra": planted("header"),
      });

    const payload = { iban: planted("iban"), note: `${planted("note")}\n` };
    for (const status of [200, 400, 503, 504, 0]) expect((await send({ ...payload, status })).status).toBe(202);
    await service.idle();
    const callbackUrl = flow.calls.map(({ headers }) => headers["x-onceflow-callback-url"]).find(Boolean);
    const callbackPath = new URL(callbackUrl).pathname;
    await call("POST", callbackPath, { status: "failed", outcome: planted("outcome") });

    writeConfiguration(service.folder, `sources: { in: { auth: { secrets: ["${planted("broken-file")}" }`);
    const errors = [
      await api("/configuration/reload", {}),
      await send({}, planted("wrong-secret")),
      await send(`{"iban": ${planted("not-json")}}`),
      await send({ status: planted("breach") }),
      await call("POST", callbackPath, { status: planted("report") }),
      await call("GET", `/nothing?token=${planted("lost")}`),
      await api("/jobs", undefined, { authorization: `Bearer ${planted("wrong-token")}` }),
      await api("/dead-letters/reprocess", `{"body": ${planted("correction")}`),
    ];
    expect(errors.map(({ status }) => status)).toEqual([422, 401, 400, 422, 400, 404, 401, 400]);

    const groups = (await api("/dead-letters/groups")).body.items;
    expect(groups).toHaveLength(6);
    // The sender was also refused for three reasons. Two of the channels share one receiver.
    await inTime(() => [channel.calls.length >= 18, mailbox.mails.length >= 9]).toEqual([true, true]);
    const signals = async () => (await api("/overview")).body.concerns.filter(({ kind }) => kind === "signal");
    await inTime(signals).toHaveLength(2);
    const pages = ["/overview", "/alerts", "/alerts/channels", "/alerts/rules", "/audit", "/dead-letters/groups"];
    const outputs = {
      metrics: (await scrape(service)).text,
      pages: await Promise.all(pages.map(async (path) => (await api(path)).text)),
      details: (await service.jobs()).map(({ detail }) => detail),
      errors: errors.map(({ text, headers }) => [text, headers]),
      channelTest: (await api("/alerts/channels/dead/test", {})).text,
      alerts: [...channel.calls.map(({ text }) => text), ...mailbox.mails],
    };
    await service.stop();

    expect(JSON.stringify(flow.calls)).toContain(planted("iban"));
    expect(collector.spans().length).toBeGreaterThan(10);
    const leak = new RegExp(`.{0,80}(?:${MARK}|${ADMIN_TOKEN}|${callbackPath.split("/").at(-1)}).{0,40}`, "gi");
    const all = { ...outputs, logs: service.logs, spans: collector.calls.map(({ text }) => text) };
    for (const [name, output] of Object.entries(all)) expect.soft(JSON.stringify(output).match(leak), name).toBeNull();
  });
});
