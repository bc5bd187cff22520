// The format of a backup: a SQLite file, the file snapshots, the numbers of `BackupContents`, and a seal. The seal is a
// label and the SHA-256 of everything before the label. It is needed because SQLite's own checks would miss a changed
// byte inside an event's body.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { Problem } from "../../core/problem.ts";

const LABEL = Buffer.from("Onceflow backup\n");
const SEAL_BYTES = LABEL.length + 32;
const CONTENTS_FIELDS = ["databaseBytes", "snapshotBytes", "snapshots", "lost", "leftOut"] as const;
const NUMBER_BYTES = 8;
const CONTENTS_BYTES = CONTENTS_FIELDS.length * NUMBER_BYTES;

/**
 * The sizes of a backup's database and of its snapshots, and three counts of the snapshots that its events refer to:
 * `snapshots` are in the backup, `lost` were missing or damaged in their storage, and `leftOut` were not asked for.
 */
export type BackupContents = Record<(typeof CONTENTS_FIELDS)[number], number>;

/**
 * Passes the bytes of `content` on, then appends the numbers in `contents` and the seal. The caller may update the
 * numbers until the bytes have ended.
 */
export async function* sealed(
  content: AsyncIterable<Uint8Array>,
  contents: BackupContents,
): AsyncGenerator<Uint8Array> {
  const hash = createHash("sha256");
  for await (const chunk of content) {
    hash.update(chunk);
    yield chunk;
  }
  const numbers = Buffer.alloc(CONTENTS_BYTES);
  for (const [index, name] of CONTENTS_FIELDS.entries())
    numbers.writeBigUInt64BE(BigInt(contents[name]), index * NUMBER_BYTES);
  yield Buffer.concat([numbers, LABEL, hash.update(numbers).digest()]);
}

/** Gives the SQLite file inside a backup, and throws at its end if any part of the backup is not what was sealed. */
export async function* unsealed(file: string): AsyncGenerator<Buffer> {
  const { length, digest, contents } = await readSeal(file);
  const hash = createHash("sha256");
  let left = contents.databaseBytes;
  for await (const chunk of createReadStream(file, { end: length - 1 })) {
    hash.update(chunk);
    if (left > 0) yield chunk.subarray(0, left);
    left -= chunk.length;
  }
  if (!hash.digest().equals(digest)) throw damagedBackup(file, "its checksum does not match");
}

export async function checkSeal(file: string): Promise<BackupContents> {
  for await (const _ of unsealed(file));
  return (await readSeal(file)).contents;
}

/** Reads the end of a backup. It checks the label, but not the checksum. */
export async function readSeal(file: string): Promise<{ length: number; digest: Buffer; contents: BackupContents }> {
  const handle = await open(file);
  try {
    const length = (await handle.stat()).size - SEAL_BYTES;
    const end = Buffer.alloc(CONTENTS_BYTES + SEAL_BYTES);
    await handle.read(end, 0, end.length, Math.max(0, length - CONTENTS_BYTES));
    const seal = end.subarray(CONTENTS_BYTES);
    if (length <= CONTENTS_BYTES || !seal.subarray(0, LABEL.length).equals(LABEL)) throw notABackup(file);
    const numbers = CONTENTS_FIELDS.map((name, index) => [name, Number(end.readBigUInt64BE(index * NUMBER_BYTES))]);
    return { length, digest: seal.subarray(LABEL.length), contents: Object.fromEntries(numbers) };
  } finally {
    await handle.close();
  }
}

export function notABackup(file: string): Problem {
  return new Problem({
    code: "not-a-backup",
    problem: `${file} is not a backup of Onceflow, or was cut short. Nothing was changed.`,
    mend: 'Name a file that "onceflow backup" wrote. For data that was restored in another way, use "onceflow mark-restored".',
  });
}

export function damagedBackup(file: string, cause: string): Problem {
  return new Problem({
    code: "backup-damaged",
    problem: `${file} is damaged (${cause}). Nothing was changed.`,
    mend: "Use another copy, or an earlier backup.",
  });
}
