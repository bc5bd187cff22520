import type { Outcome } from "../../../../core/job.ts";
import type { Probe } from "../../../../core/probe.ts";
import type { Content } from "./content.ts";

/** One attempt's work. */
export interface Writing {
  content: Content;
  /** Letters and digits, the same on every attempt at the job. */
  token: string;
  signal: AbortSignal;
  /** Runs the one step by which the file appears. Until then, a failure has surely had no effect. */
  publishing<Result>(step: () => Promise<Result>): Promise<Result>;
}

/** Where a target puts its files. Each appears whole or not at all. Names have no flaw. */
export interface Destination {
  /** Gets ready, without reaching anything. */
  open?(): Promise<void>;
  probe: Probe;
  /** What has the name now, next to the content. */
  compare(name: string, writing: Writing): Promise<"absent" | "same" | "other">;
  /** Overwrites nothing, also in a race between nodes. False means that only `compare` can tell who got the name. */
  create(name: string, writing: Writing): Promise<boolean>;
  replace(name: string, writing: Writing): Promise<void>;
  /** Ends an attempt, however it went. It also finishes or removes what a crash has left of an earlier one. */
  finish?(name: string, writing: Writing): Promise<void>;
  /** What an error of these methods says of the request that met it. Undefined if it is not the destination's. */
  outcomeOf(error: unknown): Outcome | undefined;
}
