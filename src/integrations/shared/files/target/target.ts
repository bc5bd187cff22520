// What the targets that write files have in common. Each supplies only a `FileDestination`.
import { z } from "zod";
import { digest } from "../../../../core/crypto.ts";
import { alternativePath } from "../../../../core/file.ts";
import type { Outcome } from "../../../../core/job.ts";
import type { Probe, ProbeResult } from "../../../../core/probe.ts";
import { Problem } from "../../../../core/problem.ts";
import { writeDuration } from "../../../../core/settings.ts";
import type { Delivery, Target, TargetContext } from "../../../../core/target.ts";
import { type FileContent, fileContentOf } from "./content.ts";
import { fileNameOf, nameTemplate } from "./names.ts";

const WRITTEN = "The file was written.";
const ALREADY_THERE = "The file was there already, with the same bytes.";
const NAME_TAKEN = "Another file has the name. Move that one away and reprocess the job, or change ifExists.";
const GONE_AT_ONCE = "The file was gone as soon as it had its name. It may have been this job's, or another writer's.";

/** The settings that every target which writes files has. */
export const fileTargetKeys = {
  name: nameTemplate
    .optional()
    .describe("The file's name, with / between subfolders. By default its path at the source, or else the job's key."),
  ifExists: z
    .enum(["keep-both", "fail", "overwrite"])
    .default("keep-both")
    .describe("What happens when a file with other bytes has the name."),
  idempotent: z
    .boolean()
    .default(false)
    .describe("Whether to write again a file that may have appeared. Set it only if nothing takes files away."),
};

type FileTargetSettings = z.output<z.ZodObject<typeof fileTargetKeys>>;

/** Where a target puts its files. A file appears whole or not at all. All names have passed `nameFlaw`. */
export interface FileDestination {
  /** Prepares the destination, without contacting it. */
  open?(): Promise<unknown>;
  probe: Probe;
  /** Whether a file has this name and, if so, whether it has the attempt's content. */
  compare(name: string, attempt: WriteAttempt): Promise<"absent" | "same" | "other">;
  /**
   * Writes the file unless the name is taken, even in a race between nodes. True means that it was written. False means
   * that it may not have been: `compare` then tells whose content has the name.
   */
  create(name: string, attempt: WriteAttempt): Promise<boolean>;
  replace(name: string, attempt: WriteAttempt): Promise<void>;
  /** Cleans up after an attempt, whatever its outcome, and after any earlier attempt that a crash cut short. */
  finish?(name: string, attempt: WriteAttempt): Promise<void>;
  /** Classifies an error from one of these methods. Gives undefined for an error that is not the destination's. */
  outcomeOf(error: unknown): Outcome | undefined;
}

/** One attempt to write a job's file. */
export interface WriteAttempt {
  content: FileContent;
  /** Letters and digits for use in file names. The token is the same in every attempt at the job. */
  token: string;
  signal: AbortSignal;
  /** Wraps the one step that makes the file appear. A failure before that step has surely had no effect. */
  publishing<Result>(step: () => Promise<Result>): Promise<Result>;
}

/**
 * Writes each job's file to a destination. A retry that finds its file there does nothing. But another program may have
 * taken the file away by then, and would get it twice. So the target is not idempotent unless the user says so.
 */
export class FileTarget implements Target {
  readonly idempotent: boolean;
  readonly #destination: FileDestination;
  readonly #settings: FileTargetSettings;
  readonly #context: TargetContext;
  /** For each attempt under way, the function that cuts it short. `why` is a clause for the outcome's detail. */
  readonly #underWay = new Set<(why: string) => void>();

  constructor(destination: FileDestination, settings: FileTargetSettings, context: TargetContext) {
    this.idempotent = settings.idempotent;
    this.#destination = destination;
    this.#settings = settings;
    this.#context = context;
  }

  async open(): Promise<void> {
    await this.#destination.open?.();
  }

  probe(signal: AbortSignal): Promise<ProbeResult[]> {
    return this.#destination.probe(signal);
  }

  /** A call to a hung share cannot be aborted, so on a timeout this resolves without waiting for the call. */
  deliver(delivery: Delivery): Promise<Outcome> {
    return new Promise((resolve) => {
      const controller = new AbortController();
      const { signal } = controller;
      let mayHaveAppeared = false;
      const publishing: WriteAttempt["publishing"] = async (step) => {
        signal.throwIfAborted();
        const before = mayHaveAppeared;
        mayHaveAppeared = true;
        return step().catch((error) => {
          if (this.#surelyHadNoEffect(error)) mayHaveAppeared = before;
          throw error;
        });
      };
      const end = (outcome: Outcome) => {
        cancelTimeout();
        this.#underWay.delete(cutShort);
        resolve(outcome);
      };
      const cutShort = (why: string) => {
        controller.abort();
        end(
          mayHaveAppeared
            ? { kind: "unknown", detail: `The file may or may not have been written, because ${why}.` }
            : { kind: "transient", detail: `The file was not written, because ${why}.`, trouble: "unreachable" },
        );
      };
      const cancelTimeout = this.#context.clock.after(delivery.timeoutMs, () =>
        cutShort(`the timeout of ${writeDuration(delivery.timeoutMs)} ran out`),
      );
      this.#underWay.add(cutShort);
      this.#write(delivery, { signal, publishing }).then(end, (error) => {
        if (!signal.aborted) end(inDoubtIfAppeared(this.#outcomeOf(error), mayHaveAppeared));
      });
    });
  }

  async close(): Promise<void> {
    for (const cutShort of this.#underWay) cutShort("Onceflow was stopping");
  }

  async #write(delivery: Delivery, controls: Pick<WriteAttempt, "signal" | "publishing">): Promise<Outcome> {
    const { route, clock, snapshots } = this.#context;
    const content = fileContentOf(delivery.trigger, snapshots);
    const name = fileNameOf(this.#settings.name, delivery, clock);
    const token = digest(JSON.stringify([route, delivery.idempotencyKey, content.hash])).slice(0, 32);
    const attempt = { content, token, ...controls };
    try {
      return await writeByRule(this.#destination, name, this.#settings.ifExists, attempt);
    } finally {
      await this.#destination.finish?.(name, attempt);
    }
  }

  #surelyHadNoEffect(error: unknown): boolean {
    const outcome = this.#destination.outcomeOf(error);
    return outcome !== undefined && outcome.kind !== "unknown";
  }

  #outcomeOf(error: unknown): Outcome {
    const { route, log } = this.#context;
    const outcome = this.#destination.outcomeOf(error);
    if (outcome) return outcome;
    if (error instanceof Problem) {
      const detail = error.message;
      return error.code === "snapshots-unusable"
        ? { kind: "transient", detail, trouble: "unreachable" }
        : { kind: "invalid", detail };
    }
    log.error({ route, err: error }, "file not written");
    return { kind: "unknown", detail: "Writing failed in a way that Onceflow did not foresee. See the log." };
  }
}

/**
 * Writes the file as `ifExists` says. Finding the same bytes under the name counts as success: that is how a retry
 * recognises its own work, without a stored record. The outcome's excerpt is the name that was used.
 */
async function writeByRule(
  destination: FileDestination,
  name: string,
  rule: FileTargetSettings["ifExists"],
  attempt: WriteAttempt,
): Promise<Outcome> {
  if (rule === "overwrite") {
    if ((await destination.compare(name, attempt)) === "same") return done(ALREADY_THERE, name);
    await destination.replace(name, attempt);
    return done(WRITTEN, name);
  }
  if (rule === "fail") return writeIfFree(destination, name, attempt);

  // The rule is `keep-both`. An earlier attempt may have used the fallback name, even if the wanted name is free now.
  const fallback = alternativePath(name, attempt.token);
  if ((await destination.compare(fallback, attempt)) === "same") return done(ALREADY_THERE, fallback);
  const outcome = await writeIfFree(destination, name, attempt);
  return outcome.kind === "permanent" ? writeIfFree(destination, fallback, attempt) : outcome;
}

async function writeIfFree(destination: FileDestination, name: string, attempt: WriteAttempt): Promise<Outcome> {
  let found = await destination.compare(name, attempt);
  if (found === "same") return done(ALREADY_THERE, name);
  if (found === "absent") {
    found = (await destination.create(name, attempt)) ? "same" : await destination.compare(name, attempt);
  }
  if (found === "same") return done(WRITTEN, name);
  if (found === "other") return { kind: "permanent", detail: NAME_TAKEN, excerpt: name };
  return { kind: "unknown", detail: GONE_AT_ONCE, excerpt: name };
}

function done(detail: string, name: string): Outcome {
  return { kind: "done", detail, excerpt: name };
}

/** A failed attempt is in doubt if, and only if, it got as far as the step that makes the file appear. */
function inDoubtIfAppeared(failure: Outcome, mayHaveAppeared: boolean): Outcome {
  if (mayHaveAppeared) {
    return { kind: "unknown", status: failure.status, detail: `The file may have been written. ${failure.detail}` };
  }
  return failure.kind === "unknown" ? { ...failure, kind: "transient", trouble: "unreachable" } : failure;
}
