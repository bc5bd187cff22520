import { sleep } from "../../../core/clock.ts";
import type { SourceContext } from "../../../core/source.ts";
import type { Watch } from "../../../core/watch.ts";
import { type BrokerIntake, ROOM_CHECK_MS } from "../../shared/brokers/source/taker.ts";
import { Health } from "../../shared/health.ts";
import { Connection, loadSdk } from "../client/connection.ts";
import { BusFailure } from "../client/failure.ts";
import { EntityReader, type ReadBatch } from "./reader.ts";
import type { BusSourceSettings } from "./settings.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

export async function watchEntity(
  settings: BusSourceSettings,
  context: SourceContext,
  watch: Watch,
  taker: BrokerIntake,
): Promise<void> {
  const { clock } = context;
  const { signal } = watch;
  await taker.checkStore(watch);
  const health = await Health.begin(context, watch);

  async function keepReading(what: string, read: ReadBatch): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      if (!watch.hasRoom()) {
        await sleep(clock, ROOM_CHECK_MS, signal);
        continue;
      }
      try {
        if (await read()) health.caughtUpAt = clock.now();
        health.clear(what);
        failures = 0;
      } catch (error) {
        if (signal.aborted || !(error instanceof BusFailure)) throw error;
        // Azure closes connections when it updates itself, so one failure calls for nobody.
        health.raise(what, `Its ${what} cannot be read. ${error.message}`, failures > 0);
        await sleep(clock, Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS), signal);
      }
    }
  }

  const connection = new Connection(await loadSdk(), settings, clock);
  try {
    const reads = readsOf(new EntityReader(connection, settings, context, watch, taker), settings);
    await Promise.all(reads.map(([what, read]) => keepReading(what, read)));
  } finally {
    await connection.close();
  }
}

function readsOf(
  reader: EntityReader,
  { deadLetters, sessions, sessionsAtOnce }: BusSourceSettings,
): [string, ReadBatch][] {
  const dead: [string, ReadBatch][] = deadLetters === "leave" ? [] : [["dead letters", reader.deadLetters()]];
  if (deadLetters === "only") return dead;
  if (!sessions) return [["messages", reader.messages()], ...dead];
  return [
    ...Array.from({ length: sessionsAtOnce }, (): [string, ReadBatch] => ["sessions", reader.sessions()]),
    ...dead,
  ];
}
