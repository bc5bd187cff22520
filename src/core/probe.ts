import { Problem } from "./problem.ts";

/**
 * The result of one test of a source, a target or a channel. `untried` is for what cannot be tested without an effect.
 */
export interface ProbeResult {
  status: "ok" | "untried" | "warning" | "failed";
  /** In whole sentences, with no secret and no part of a payload. Where something is wrong, it says how to fix it. */
  text: string;
}

/** Tries something without causing an effect, and gives up once `signal` is aborted. It may reject with a problem. */
export type Probe = (signal: AbortSignal) => Promise<ProbeResult[]>;

/** Runs `attempt`, which resolves with a sentence that describes its success, or rejects with a problem. */
export async function probeResultOf(attempt: () => Promise<string>): Promise<ProbeResult> {
  try {
    return { status: "ok", text: await attempt() };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { status: "failed", text: error.message };
  }
}

/** `text` says what could not be tested, such as "Whether it may write." */
export function untried(text: string): ProbeResult {
  return { status: "untried", text };
}
