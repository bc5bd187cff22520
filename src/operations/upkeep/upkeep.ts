import type { Readable } from "node:stream";
import type { JobState } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import type { Store } from "../../store/store.ts";
import type { Holdings, UpkeepStore } from "../../store/upkeep/index.ts";
import { PeriodicTask } from "../periodic-task.ts";
import { type RetentionSweeperOptions, SWEEP_EVERY_MS, Sweeper } from "./retention.ts";
import { Collector, type SnapshotCollectorOptions } from "./snapshot-collector.ts";

export interface UpkeepOptions extends RetentionSweeperOptions, SnapshotCollectorOptions {
  store: RetentionSweeperOptions["store"] & SnapshotCollectorOptions["store"] & Pick<Store, "decisions">;
  routes: string[];
  dataFolder: string;
  limits: { minFreeDisk: number };
}

/** The care of the data: retention, erasure, backups, and the pause after a restore. */
export class Upkeep {
  readonly #options: UpkeepOptions;
  readonly #collector: Collector;
  /** Snapshots have rounds of their own, so that a storage which hangs holds up no other chore. */
  readonly #rounds: PeriodicTask[];

  constructor(options: UpkeepOptions) {
    this.#options = options;
    const sweeper = new Sweeper(options);
    this.#collector = new Collector(options);
    const pace = { everyMs: SWEEP_EVERY_MS, onOneNode: true };
    this.#rounds = [
      new PeriodicTask({ name: "retention", ...pace, work: (stopping) => sweeper.sweep(stopping) }, options),
      new PeriodicTask({ name: "snapshots", ...pace, work: (stopping) => this.#collector.collect(stopping) }, options),
    ];
  }

  /** Awaited before any job is started. */
  async start(): Promise<void> {
    const { store, routes, log } = this.#options;
    const detail = await store.upkeep.restores.pauseAfterRestore(routes);
    if (detail) log.warn({ detail }, "all routes are paused");
    for (const rounds of this.#rounds) rounds.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#rounds.map((rounds) => rounds.stop()));
  }

  async erase(request: ErasureRequest): Promise<ErasureReport> {
    const { store, sources, log } = this.#options;
    const { subject, source, actor, dryRun, previewId } = request;
    const proposal = { actor, action: "erase", selection: { subject, source }, previewId, dryRun } as const;
    const preview = await store.decisions.previews.find<number>(proposal);
    const holdings = await store.upkeep.erasures.find(subject, source, preview && new Set(preview.seen));
    // A source that was removed can still have payloads. A misspelt one must not pass for an erasure.
    const hasPayloads = holdings.erasable.length + holdings.needed.length > 0;
    if (source !== undefined && !Object.hasOwn(sources, source) && !hasPayloads) throw unknownSource(sources);

    const report = await erase(store.upkeep, this.#collector, holdings, request);
    if (dryRun) return { ...report, previewId: await store.decisions.previews.add(proposal, holdings.seqs) };
    log.info({ actor, auditId: report.auditId, ...report.erased }, "subject erased");
    if (preview) await store.decisions.previews.useUp(proposal);
    return { ...report, previewId: preview?.id ?? null };
  }

  /** Read the stream to its end or destroy it: until then, no other backup is made and no snapshot is removed. */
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
}

function unknownSource(sources: object): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "There is no such source. Nothing was erased.",
    mend: `Leave it out, or name one of these: ${Object.keys(sources).join(", ")}.`,
  });
}

export const MOST_JOBS_SHOWN = 100;

export interface ErasureRequest {
  subject: string;
  source?: string | undefined;
  actor: string;
  reason: string;
  dryRun?: boolean | undefined;
  previewId?: string | undefined;
}

export interface ErasureReport {
  erased: { payloads: number; snapshots: number; lastValues: number; results: number };
  left: { payloads: number; snapshots: number; jobs: { id: number; route: string; state: JobState }[] };
  /** What else remains, and why. */
  notes: string[];
  /** Null for a dry run. */
  auditId: number | null;
  /** The preview that a dry run made, or that an erasure was bound to. */
  previewId: string | null;
}

export async function erase(
  upkeep: UpkeepStore,
  collector: Collector,
  holdings: Holdings,
  request: ErasureRequest,
): Promise<Omit<ErasureReport, "previewId">> {
  const { subject, source, actor, reason, dryRun } = request;
  const { erasable, needed, unseen, remembering, untied, effectIds } = holdings;
  const selection = { subject, ...(source === undefined ? {} : { source }) };
  const done = dryRun ? undefined : await upkeep.erasures.erase(holdings, { actor, reason, selection });
  const snapshots = erasable.flatMap(({ snapshotId }) => snapshotId ?? []);
  const { removed, obstacle } = done ? await collector.remove(snapshots) : { removed: snapshots.length };

  const notes: string[] = [];
  if (obstacle) notes.push(`Snapshots are still in their storage, and are removed as soon as they can be. ${obstacle}`);
  if (needed.some(({ isBeingSplit }) => isBeingSplit)) {
    notes.push("A file is still being split. Erase again once that has ended.");
  }
  if (needed.some(({ unresolved }) => unresolved.length > 0)) {
    notes.push(
      "Unresolved jobs still need their payloads. Let them finish, or decide on the dead letters, then erase again.",
    );
  }
  if (unseen > 0) notes.push("Events of this subject came after the dry run, and are left. Erase again to take them.");
  if (untied.length > 0) {
    notes.push(
      `Last values stay on ${untied.join(", ")}: no event of this source ties them to it. Leave the source out to erase them.`,
    );
  }
  if (done?.isScrubbed === false) {
    notes.push(
      "PostgreSQL's files hold the old rows until it has vacuumed and overwritten them, and its WAL until that is recycled.",
    );
  }
  if (holdings.isFile) {
    notes.push("The original file is not touched. Its source's notes keep its path, size and hash while it is there.");
  }
  notes.push("Ids, keys and versions stay with the history. Earlier backups still hold everything.");

  const jobs = needed.flatMap(({ unresolved }) => unresolved).slice(0, MOST_JOBS_SHOWN);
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
    notes,
    auditId: done?.auditId ?? null,
  };
}
