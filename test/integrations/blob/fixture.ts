import { startSink } from "../../stand-ins/sink.ts";
import { runService } from "../../support/service.ts";

export function blobConfiguration(container, sink, source = {}, target = {}) {
  return {
    sources: { in: { type: "blob", ...container.settings, settle: "1ms", every: "100ms", ...source } },
    routes: { out: { source: "in", target: { type: "http", url: sink.url, ...target } } },
  };
}

/** Runs a Blob source. The sink receives each event's JSON body or, with `target: {}`, the file's bytes. */
export async function watchContainer(container, source, { answer, target = { body: "@triggerBody()" } } = {}) {
  const sink = await startSink(answer);
  const configuration = blobConfiguration(container, sink, source, target);
  const service = await runService(configuration);
  const bodies = () => sink.calls.map(({ text }) => JSON.parse(text));
  return {
    ...{ sink, service, configuration, bodies },
    changes: () => bodies().map(({ change, path }) => `${change} ${path}`),
    concerns: async () =>
      (await service.api("/overview")).body.concerns
        .filter(({ source }) => source)
        .map(({ text }) => text)
        .join("\n"),
  };
}
