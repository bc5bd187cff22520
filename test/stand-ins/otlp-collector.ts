import { startSink } from "./sink.ts";

const valuesOf = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP/HTTP collector. `spans()` gives those of every request so far, with attributes as plain values. */
export async function startCollector(answer) {
  const collector = await startSink(answer);
  collector.spans = () =>
    collector.calls
      .flatMap(({ text }) => JSON.parse(text).resourceSpans)
      .flatMap(({ resource, scopeSpans }) =>
        scopeSpans
          .flatMap(({ spans }) => spans)
          .map((span) => ({ ...span, attributes: valuesOf([...resource.attributes, ...span.attributes]) })),
      );
  return collector;
}
