import { readSnapshot } from "../../../clients/snapshots/read.ts";
import { unlessAborted } from "../../../core/abort.ts";
import type { Download } from "../../../core/download.ts";
import type { CopiedFile } from "../../../core/file.ts";
import type { Outcome } from "../../../core/job.ts";
import { Problem } from "../../../core/problem.ts";
import { writeDuration } from "../../../core/settings.ts";
import type { Delivery, TargetContext } from "../../../core/target.ts";

const ENDED = "The call has ended.";
const STOPPING = "Onceflow was stopping.";

/** What comes before a call that carries a file. Whatever fails here, nothing has been sent. */
export class FilePreparer {
  readonly #context: TargetContext;
  readonly #underWay = new Set<AbortController>();
  #isClosed = false;

  constructor(context: TargetContext) {
    this.#context = context;
  }

  /** What `prepare` opens under its signal stays open until `call` has ended. */
  async prepareThenCall<Prepared>(
    { timeoutMs }: Delivery,
    prepare: (signal: AbortSignal) => Promise<Prepared>,
    call: (prepared: Prepared) => Promise<Outcome>,
  ): Promise<Outcome> {
    if (this.#isClosed) return notCalled(STOPPING);
    const controller = new AbortController();
    const { signal } = controller;
    // It has a timeout of its own. Taken from the call's, it would put a sound job in doubt.
    const cancelTimeout = this.#context.clock.after(timeoutMs, () => {
      controller.abort(`Its file was not ready within ${writeDuration(timeoutMs)}.`);
    });
    this.#underWay.add(controller);
    return unlessAborted(signal, prepare(signal))
      .finally(() => {
        cancelTimeout();
        this.#underWay.delete(controller);
      })
      .then(call, (error) => notCalled(signal.aborted ? signal.reason : this.#explain(error)))
      .finally(() => controller.abort(ENDED));
  }

  /** No link is given out that is known to lead nowhere. */
  async issueLink({ lease }: Delivery, file: CopiedFile, lifetimeMs: number, signal: AbortSignal): Promise<Download> {
    await readSnapshot(this.#context.snapshots, file.snapshot, signal);
    return this.#context.downloads.issue(lease.jobId, file, lifetimeMs);
  }

  close(): void {
    this.#isClosed = true;
    for (const controller of this.#underWay) controller.abort(STOPPING);
  }

  #explain(error: unknown): string {
    if (error instanceof Problem) return error.message;
    this.#context.log.error({ route: this.#context.route, err: error }, "file not prepared");
    return "Its file could not be prepared. See the log.";
  }
}

function notCalled(why: string): Outcome {
  return { kind: "transient", detail: `No call was made. ${why}`, isLocal: true };
}
