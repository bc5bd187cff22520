import type { Concern } from "../../core/concern.ts";
import type { DeadLetterReason } from "../../core/job.ts";

/** A concern, with what its alert and the rules that tune it need to know besides. */
export interface DetailedConcern extends Concern {
  /** Of the dead letters that it is about: their reason, their number, and when the newest was made. */
  letters?: { reason: DeadLetterReason; count: number; newestAt: number };
  /** The job that shows it. */
  jobId?: number | undefined;
  /** What the target, or Onceflow itself, gave as the cause. Only the overview adds it to the text. */
  error?: string | undefined;
  /** An operator's own words. They may name a customer or an invoice, so they go into no alert. */
  remark?: string | undefined;
}
