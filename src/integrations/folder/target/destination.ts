import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, rename, stat } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { Disk } from "../../../clients/disk/disk.ts";
import { syncFolder, writeDurably } from "../../../clients/disk/durable.ts";
import { probeFolder } from "../../../clients/disk/probe.ts";
import { sharedByPath } from "../../../clients/disk/shared-calls.ts";
import type { Status } from "../../../clients/disk/status.ts";
import { OWN_PREFIX } from "../../../core/file-names.ts";
import type { Outcome } from "../../../core/job.ts";
import type { ProbeResult } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import { codeOf, ifAbsent, systemCause } from "../../../core/system-error.ts";
import { hashOf } from "../../shared/files/target/content.ts";
import type { Destination, Writing } from "../../shared/files/target/destination.ts";
import { carryOutClaim, claimOf, publish } from "./publish.ts";

/** The name is at fault. */
const REFUSALS = ["EISDIR", "ENAMETOOLONG", "EILSEQ", "EFBIG"];
/** Another program may have this one file open, which is no reason to hold the route's other jobs. */
const LOCKS = ["EBUSY", "EPERM"];
/** The file system's own word that it did nothing. After any other error, a share may have done it and lost the answer. */
const DENIALS = [...LOCKS, "EACCES", "ENOENT", "ENOTDIR", "ENOSPC", "EDQUOT", "EROFS"];

const requireFolder = sharedByPath((path) => stat(path));

/** A folder on this machine or on a share. No link in it is followed. */
export class FolderDestination implements Destination {
  readonly #disk = new Disk();
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  async probe(): Promise<ProbeResult[]> {
    return [await probeFolder(this.#root, { to: "write" })];
  }

  async compare(name: string, { content, signal }: Writing): ReturnType<Destination["compare"]> {
    if (!(await this.#enter(posix.dirname(name)))) return "absent";
    const path = join(this.#root, name);
    if ((await this.#look(claimOf(path)))?.kind === "folder") await carryOutClaim(path);
    const status = await this.#look(path);
    if (!status) return "absent";
    if (status.kind !== "file" || status.size !== content.size) return "other";
    const found = await hashOf(createReadStream(path, { signal })).catch(ifAbsent);
    if (!found) return "absent";
    return found === content.hash ? "same" : "other";
  }

  async create(name: string, writing: Writing): Promise<boolean> {
    const partial = await this.#stage(name, writing);
    return writing.publishing(() => publish(partial, join(this.#root, name)));
  }

  async replace(name: string, writing: Writing): Promise<void> {
    const partial = await this.#stage(name, writing);
    await writing.publishing(() => rename(partial, join(this.#root, name)));
  }

  async finish(name: string, { token }: Writing): Promise<void> {
    const folder = posix.dirname(name);
    if (!(await this.#enter(folder))) return;
    await this.#disk.call("remove", join(this.#root, folder, OWN_PREFIX + token));
    await syncFolder(join(this.#root, folder));
  }

  outcomeOf(error: unknown): Outcome | undefined {
    if (!(error instanceof Error && "errno" in error)) return undefined;
    const code = codeOf(error) ?? "";
    const problem = `The file cannot be written in ${this.#root}: ${systemCause(error)}.`;
    if (REFUSALS.includes(code)) return { kind: "permanent", detail: problem };
    const detail = `${problem} Check that the folder is there, that it has room, and that Onceflow's user may write in it.`;
    if (!DENIALS.includes(code)) return { kind: "unknown", detail };
    return { kind: "transient", detail, trouble: LOCKS.includes(code) ? undefined : "unreachable" };
  }

  /**
   * Writes the partial file. Each attempt has its own, since one that has lost its lease may still be writing. They
   * share a folder, so that the next attempt finds what a crash has left without listing the destination.
   */
  async #stage(name: string, { content, token, signal }: Writing): Promise<string> {
    const folder = posix.join(posix.dirname(name), OWN_PREFIX + token);
    await this.#enter(folder, { isToMake: true });
    const partial = join(this.#root, folder, OWN_PREFIX + randomUUID());
    await writeDurably(partial, until(signal, content.read()));
    return partial;
  }

  #look(path: string): Promise<Status | undefined> {
    return this.#disk.call("look", path).catch(ifAbsent);
  }

  /** Whether the subfolder is there. The root is never made: it may be a share that is not mounted. */
  async #enter(folder: string, { isToMake = false } = {}): Promise<boolean> {
    let path = this.#root;
    await requireFolder(path);
    for (const part of folder === "." ? [] : folder.split("/")) {
      path = join(path, part);
      const status = await this.#look(path);
      if (status && status.kind !== "folder") throw inTheWay();
      if (status) continue;
      if (!isToMake) return false;
      await mkdir(path).catch((error) => {
        if (codeOf(error) !== "EEXIST") throw error;
      });
      if (!part.startsWith(OWN_PREFIX)) await syncFolder(dirname(path));
    }
    return true;
  }
}

async function* until(signal: AbortSignal, bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of bytes) {
    signal.throwIfAborted();
    yield chunk;
  }
}

function inTheWay(): Problem {
  return new Problem({
    code: "invalid-file-name",
    problem: "A subfolder in the file's name is a link or a file, and links are not followed.",
    mend: "Put a real folder there, and reprocess the job.",
  });
}
