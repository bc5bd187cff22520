import type { Clock } from "../../../core/clock.ts";
import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import { Connection, loadSdk } from "../client/connection.ts";
import type { BusSourceSettings } from "./settings.ts";

const SESSIONS_UNTRIED: ProbeResult = {
  status: "untried",
  text: "Whether it has sessions shows only when a message is locked. The source says so at its start if sessions is wrong.",
};

/** A peek locks nothing, and counts as no delivery. */
export async function probeEntity(settings: BusSourceSettings, clock: Clock, signal: AbortSignal) {
  const connection = new Connection(await loadSdk(), settings, clock);
  const { client, path, address } = connection;
  const peek = (suffix: string) =>
    resultOf(async () => {
      const receiver = client.createReceiver(path + suffix);
      const peeked = await connection.call(signal, (options) => receiver.peekMessages(1, options));
      return `${address}${suffix} can be read, and ${peeked.length > 0 ? "has messages" : "is empty"}.`;
    });
  try {
    const results: ProbeResult[] = [];
    if (settings.deadLetters !== "only") results.push(await peek(""));
    if (results[0]?.status === "failed") return results;
    if (settings.deadLetters !== "leave") results.push(await peek("/$DeadLetterQueue"));
    return settings.sessions ? [...results, SESSIONS_UNTRIED] : results;
  } finally {
    await connection.close();
  }
}
