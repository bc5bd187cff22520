import { ADMIN_TOKEN } from "../../support/client.ts";

/** The service's metrics as text, and each sample's value by its name and labels, which are in alphabetical order. */
export async function scrape(service) {
  const reply = await service.call("GET", "/metrics", undefined, { authorization: `Bearer ${ADMIN_TOKEN}` });
  return { ...reply, samples: samplesIn(reply.text) };
}

export function samplesIn(text) {
  const samples = Array.from(text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm), ([, name, labels = "", value]) => [
    [name, ...labels.replaceAll('"', "").split(",").filter(Boolean).sort()].join(" "),
    Number(value),
  ]);
  return Object.fromEntries(samples);
}
