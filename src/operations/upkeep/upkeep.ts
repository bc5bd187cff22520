import type { Readable } from "node:stream";
import { Problem } from "../../core/problem.ts";
import type { Store } from "../../store/store.ts";
import { PeriodicTask } from "../periodic-task.ts";
import { type ErasureRequest, eraseSubjectData } from "./erasure.ts";
import { RetentionSweeper, type RetentionSweeperOptions, SWEEP_EVERY_MS } from "./retention.ts";
import { SnapshotCollector, type SnapshotCollectorOptions } from "./snapshot-collector.ts";

interface UpkeepOptions extends RetentionSweeperOptions, SnapshotCollectorOptions {
  store: RetentionSweeperOptions["store"] & SnapshotCollectorOptions["store"] & Pick<Store, "decisions">;
  routes: string[];
  dataFolder: string;
  limits: { minFreeDisk: number };
}

/** Maintains the stored data: retention, erasure, backups, and the pause of all routes after a restore from backup. */
export class Upkeep {
  readonly #options: UpkeepOptions;
  readonly #collector: SnapshotCollector;
  /** Deleting snapshots is a task of its own, so that a snapshot storage that hangs does not hold up retention. */
  readonly #tasks: PeriodicTask[];

  constructor(options: UpkeepOptions) {
    this.#options = options;
    const sweeper = new RetentionSweeper(options);
    this.#collector = new SnapshotCollector(options);
    const schedule = { everyMs: SWEEP_EVERY_MS, onOneNode: true };
    this.#tasks = [
      new PeriodicTask({ name: "retention", ...schedule, work: (stopping) => sweeper.sweep(stopping) }, options),
      new PeriodicTask(
        { name: "snapshots", ...schedule, work: (stopping) => this.#collector.collect(stopping) },
        options,
      ),
    ];
  }

  /** Await this before any job starts, because it pauses all routes after a restore. */
  async start(): Promise<void> {
    const { store, routes, log } = this.#options;
    const detail = await store.upkeep.restores.pauseAfterRestore(routes);
    if (detail) log.warn({ detail }, "all routes are paused");
    for (const task of this.#tasks) task.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#tasks.map((task) => task.stop()));
  }

  /** Erases the payloads of one subject, and reports what was erased and what is left. */
  async erase(request: ErasureRequest) {
    const { store, sources, log } = this.#options;
    const { subject, source, actor, dryRun, previewId } = request;
    const proposal = { actor, action: "erase", selection: { subject, source }, previewId, dryRun } as const;
    const preview = await store.decisions.previews.find<number>(proposal);
    const subjectData = await store.upkeep.erasures.find(subject, source, preview && new Set(preview.seen));
    // Accept an unconfigured source only if it has payloads, as a removed one can. A misspelt name must not look like a
    // successful erasure of nothing.
    const hasPayloads = subjectData.erasable.length + subjectData.needed.length > 0;
    if (source !== undefined && !Object.hasOwn(sources, source) && !hasPayloads) throw unknownSource(sources);

    const report = await eraseSubjectData(store.upkeep, this.#collector, subjectData, request);
    if (dryRun) return { ...report, previewId: await store.decisions.previews.add(proposal, subjectData.seqs) };
    log.info({ actor, auditId: report.auditId, ...report.erased }, "subject erased");
    if (preview) await store.decisions.previews.consume(proposal);
    return { ...report, previewId: preview?.id ?? null };
  }

  /**
   * Makes a backup. Read the returned stream to its end or destroy it: until then, no other backup starts and no
   * snapshot is deleted.
   */
  async backUp(actor: string, reason: string, withSnapshots: boolean): Promise<Readable> {
    const { store, dataFolder, limits, snapshots: storage, checkSnapshots: check } = this.#options;
    const request = { actor, reason, dataFolder, minFreeBytes: limits.minFreeDisk };
    if (!withSnapshots) return (await store.upkeep.backups.make(request)).content;

    const release = await this.#collector.blockDeletion();
    try {
      const { content } = await store.upkeep.backups.make({ ...request, snapshots: { storage, check } });
      return content.once("close", release);
    } catch (error) {
      await release();
      throw error;
    }
  }
}

function unknownSource(sources: object): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "There is no such source. Nothing was erased.",
    mend: `Leave it out, or name one of these: ${Object.keys(sources).join(", ")}.`,
  });
}
