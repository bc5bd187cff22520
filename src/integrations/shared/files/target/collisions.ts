import { nameBeside } from "../../../../core/file-names.ts";
import type { Outcome } from "../../../../core/job.ts";
import type { Destination, Writing } from "./destination.ts";
import type { FileTargetSettings } from "./settings.ts";

const WRITTEN = "The file was written.";
const ALREADY_THERE = "The file was there already, with the same bytes.";
const TAKEN = "Another file has the name. Move that one away and reprocess the job, or change ifExists.";
const CONTESTED = "The file was gone as soon as it had its name. It may have been this job's, or another writer's.";

/**
 * Writes the file by the rule for collisions. The same bytes under the name are never one: that is how a repeat knows
 * its own work, with no record that could disagree with the files. The name is the outcome's excerpt.
 */
export async function write(
  destination: Destination,
  name: string,
  rule: FileTargetSettings["ifExists"],
  writing: Writing,
): Promise<Outcome> {
  if (rule === "overwrite") {
    if ((await destination.compare(name, writing)) === "same") return done(ALREADY_THERE, name);
    await destination.replace(name, writing);
    return done(WRITTEN, name);
  }
  if (rule === "fail") return writeIfFree(destination, name, writing);

  // The job's own name comes first: what drove an earlier attempt to it may have gone since.
  const own = nameBeside(name, writing.token);
  if ((await destination.compare(own, writing)) === "same") return done(ALREADY_THERE, own);
  const outcome = await writeIfFree(destination, name, writing);
  return outcome.kind === "permanent" ? writeIfFree(destination, own, writing) : outcome;
}

async function writeIfFree(destination: Destination, name: string, writing: Writing): Promise<Outcome> {
  let found = await destination.compare(name, writing);
  if (found === "same") return done(ALREADY_THERE, name);
  if (found === "absent") {
    found = (await destination.create(name, writing)) ? "same" : await destination.compare(name, writing);
  }
  if (found === "same") return done(WRITTEN, name);
  if (found === "other") return { kind: "permanent", detail: TAKEN, excerpt: name };
  return { kind: "unknown", detail: CONTESTED, excerpt: name };
}

function done(detail: string, name: string): Outcome {
  return { kind: "done", detail, excerpt: name };
}
