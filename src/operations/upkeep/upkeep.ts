import type { Readable } from "node:stream";
import { Problem } from "../../core/problem.ts";
import type { Store } from "../../store/store.ts";
import type { Holdings } from "../../store/upkeep/index.ts";
import { PeriodicTask } from "../periodic-task.ts";
import { type RetentionSweeperOptions, SWEEP_EVERY_MS, Sweeper } from "./retention.ts";
import { Collector, type SnapshotCollectorOptions } from "./snapshot-collector.ts";

export const MAX_JOBS_SHOWN = 100;

interface UpkeepOptions extends RetentionSweeperOptions, SnapshotCollectorOptions {
  store: RetentionSweeperOptions["store"] & SnapshotCollectorOptions["store"] & Pick<Store, "decisions">;
  routes: string[];
  dataFolder: string;
  limits: { minFreeDisk: number };
}

interface ErasureRequest {
  subject: string;
  source?: string | undefined;
  actor: string;
  reason: string;
  dryRun?: boolean | undefined;
  previewId?: string | undefined;
}

/** Maintains the stored data: retention, erasure, backups, and the pause after a restore. */
export class Upkeep {
  readonly #options: UpkeepOptions;
  readonly #collector: Collector;
  /** Snapshots have a task of their own, so that a snapshot storage that hangs does not hold up retention. */
  readonly #tasks: PeriodicTask[];

  constructor(options: UpkeepOptions) {
    this.#options = options;
    const sweeper = new Sweeper(options);
    this.#collector = new Collector(options);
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
    const holdings = await store.upkeep.erasures.find(subject, source, preview && new Set(preview.seen));
    // A removed source can still have payloads. A misspelt source has none, and must not look like a finished erasure.
    const hasPayloads = holdings.erasable.length + holdings.needed.length > 0;
    if (source !== undefined && !Object.hasOwn(sources, source) && !hasPayloads) throw unknownSource(sources);

    const report = await this.#eraseFound(holdings, request);
    if (dryRun) return { ...report, previewId: await store.decisions.previews.add(proposal, holdings.seqs) };
    log.info({ actor, auditId: report.auditId, ...report.erased }, "subject erased");
    if (preview) await store.decisions.previews.useUp(proposal);
    return { ...report, previewId: preview?.id ?? null };
  }

  /**
   * Read the returned stream to its end or destroy it: until then, no other backup starts and no snapshot is deleted.
   */
  async backUp(actor: string, reason: string, withSnapshots: boolean): Promise<Readable> {
    const { store, dataFolder, limits, snapshots: storage, checkSnapshots: check } = this.#options;
    const request = { actor, reason, dataFolder, minFreeBytes: limits.minFreeDisk };
    if (!withSnapshots) return (await store.upkeep.backups.make(request)).content;

    const release = await this.#collector.hold();
    try {
      const { content } = await store.upkeep.backups.make({ ...request, snapshots: { storage, check } });
      return content.once("close", release);
    } catch (error) {
      await release();
      throw error;
    }
  }

  async #eraseFound(holdings: Holdings, { subject, source, actor, reason, dryRun }: ErasureRequest) {
    const { erasures } = this.#options.store.upkeep;
    const { erasable, needed, unseen, remembering, effectIds } = holdings;
    const selection = { subject, ...(source === undefined ? {} : { source }) };
    const done = dryRun ? undefined : await erasures.erase(holdings, { actor, reason, selection });
    const snapshots = erasable.flatMap(({ snapshotId }) => snapshotId ?? []);
    const { removed, obstacle } = done ? await this.#collector.remove(snapshots) : { removed: snapshots.length };
    const jobs = needed.flatMap(({ unresolved }) => unresolved).slice(0, MAX_JOBS_SHOWN);
    return {
      erased: {
        payloads: erasable.length,
        snapshots: removed,
        lastValues: remembering.length,
        results: effectIds.length,
      },
      left: {
        payloads: needed.length + unseen,
        snapshots: snapshots.length - removed,
        jobs: jobs.map(({ id, route, state }) => ({ id, route, state })),
      },
      notes: erasureNotes(holdings, obstacle, done?.isScrubbed),
      auditId: done?.auditId ?? null,
    };
  }
}

/** Tells the operator what an erasure leaves behind, and why. */
function erasureNotes({ needed, unseen, untied, isFile }: Holdings, obstacle?: string, isScrubbed = true): string[] {
  const notes = [
    obstacle && `Snapshots are still in their storage, and are removed as soon as they can be. ${obstacle}`,
    needed.some(({ isBeingSplit }) => isBeingSplit) && "A file is still being split. Erase again once that has ended.",
    needed.some(({ unresolved }) => unresolved.length > 0) &&
      "Unresolved jobs still need their payloads. Let them finish, or decide on the dead letters, then erase again.",
    unseen > 0 && "Events of this subject came after the dry run, and are left. Erase again to take them.",
    untied.length > 0 &&
      `Last values stay on ${untied.join(", ")}: no event of this source ties them to it. Leave the source out to erase them.`,
    !isScrubbed &&
      "PostgreSQL's files hold the old rows until it has vacuumed and overwritten them, and its WAL until that is recycled.",
    isFile && "The original file is not touched. Its source's notes keep its path, size and hash while it is there.",
    "Ids, keys and versions stay with the history. Earlier backups still hold everything.",
  ];
  return notes.flatMap((note) => note || []);
}

function unknownSource(sources: object): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "There is no such source. Nothing was erased.",
    mend: `Leave it out, or name one of these: ${Object.keys(sources).join(", ")}.`,
  });
}
