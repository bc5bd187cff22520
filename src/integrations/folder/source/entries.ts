import { lstat } from "node:fs/promises";
import { type Status, statusOf } from "../../../clients/disk/status.ts";
import { Problem } from "../../../core/problem.ts";
import { ifAbsent, systemCause } from "../../../core/system-error.ts";
import type { Entry } from "../../shared/files/place.ts";

export async function entryAt(path: string): Promise<Entry | undefined> {
  return entryOf(path, await lstat(path, { bigint: true }).then(statusOf, ifAbsent));
}

/** Undefined for a link, a pipe and whatever else is not a plain file. */
export function entryOf(path: string, status: Status | undefined): Entry | undefined {
  if (status?.kind !== "file") return undefined;
  const { id, stamp, size, createdAt, modifiedAt, changedAt } = status;
  return { path, id, stamp, size, createdAt, modifiedAt, changedAt };
}

/** Whether the two are one version, under whatever names. A rename changes only the last part of a stamp. */
export function isSameVersion(a: Entry, b: Entry | undefined): boolean {
  return a.stamp.split("@")[0] === b?.stamp.split("@")[0];
}

export function fileUnusable(verb: string, error: unknown): Problem {
  return new Problem({
    code: "file-unusable",
    problem: `It cannot be ${verb}: ${systemCause(error)}.`,
    mend: "Check its permissions, and whether another program holds it open.",
  });
}
