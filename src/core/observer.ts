import type { DeadLetterReason, Outcome } from "./job.ts";
import type { NextStep } from "./next-step.ts";
import type { FileStage } from "./watch.ts";

/** The reasons for which a job starts as a dead letter. */
const STARTING_REASONS = ["invalid", "loop", "conflict"] as const satisfies DeadLetterReason[];
export type StartingReason = (typeof STARTING_REASONS)[number];

/** What an event became on one route. */
export const EVENT_DISPOSITIONS = ["queued", "filtered", "duplicate", ...STARTING_REASONS] as const;
export type EventDisposition = (typeof EVENT_DISPOSITIONS)[number];

export function isStartingReason(word: string | null): word is StartingReason {
  return STARTING_REASONS.some((reason) => reason === word);
}

export interface StartedAttempt {
  attempt: number;
  /** When the job was made. */
  createdAt: number;
  task?: string;
}

/**
 * Whether a job is starting for the first time. A paused route probes its target with a job without counting the
 * attempt, so probes are left out: each would look like a first start.
 */
export function isFirstStart({ attempt, task }: StartedAttempt): boolean {
  return attempt === 1 && task !== "probe";
}

export interface SettledAttempt {
  outcome: Outcome;
  next: NextStep;
  /** When the job was made. */
  createdAt: number;
  /** Set if the outcome is that of a call, and not of a wait. */
  callMs?: number | undefined;
}

/** Jobs that ended outside an attempt: by their age, a decision, a late callback or the removal of their route. */
export interface JobsEnded {
  as: "completed" | DeadLetterReason;
  count: number;
}

/**
 * Is told of this node's work after each commit, for metrics and the like. The methods are called for every event, so
 * they must be quick and never throw.
 */
export interface Observer {
  eventStored(source: string, event: { duplicate: boolean; occurredAt: string | null }): void;
  /** `code` is the code of the problem that the sender was given. */
  requestRefused(source: string, code: string): void;
  eventRouted(route: string, disposition: EventDisposition): void;
  attemptStarted(route: string, job: StartedAttempt): void;
  attemptSettled(route: string, settled: SettledAttempt): void;
  jobsEnded(route: string, ended: JobsEnded): void;
  /** `afterMs` counts from when the file was first seen. */
  fileReached?(source: string, file: { stage: FileStage; afterMs: number }): void;
}

export function allObservers(...observers: Partial<Observer>[]): Observer {
  const all =
    <Detail>(notify: (observer: Partial<Observer>, name: string, detail: Detail) => void) =>
    (name: string, detail: Detail) => {
      for (const observer of observers) notify(observer, name, detail);
    };
  return {
    eventStored: all((observer, source, event) => observer.eventStored?.(source, event)),
    requestRefused: all((observer, source, code) => observer.requestRefused?.(source, code)),
    eventRouted: all((observer, route, disposition) => observer.eventRouted?.(route, disposition)),
    attemptStarted: all((observer, route, job) => observer.attemptStarted?.(route, job)),
    attemptSettled: all((observer, route, settled) => observer.attemptSettled?.(route, settled)),
    jobsEnded: all((observer, route, ended) => observer.jobsEnded?.(route, ended)),
    fileReached: all((observer, source, file) => observer.fileReached?.(source, file)),
  };
}
