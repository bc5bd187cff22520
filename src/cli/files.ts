// Reads and writes the files that a command line names.
import { createReadStream } from "node:fs";
import { type FileHandle, open, writeFile } from "node:fs/promises";
import type { Json } from "../core/json.ts";
import { MAX_PAYLOAD_BYTES, Payload } from "../core/payload.ts";
import { Problem } from "../core/problem.ts";
import { asError, codeOf } from "../core/system-error.ts";

/** The bytes of a file, or of standard input if `path` is `-`. */
export async function readInput(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw await fileError(path, "read", error);
  }
  if (size <= MAX_PAYLOAD_BYTES) return Buffer.concat(chunks);
  const { writeSize } = await import("../core/settings.ts");
  throw new Problem({
    code: "file-unusable",
    problem: `${path === "-" ? "Standard input" : `The file ${path}`} is larger than ${writeSize(MAX_PAYLOAD_BYTES)}.`,
    mend: "Check that it is the right one.",
  });
}

/** The JSON in a file, or on standard input if `path` is `-`. */
export async function readBody(path: string): Promise<Json> {
  const bytes = await readInput(path);
  try {
    return new Payload(bytes, "application/json").value;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const origin = path === "-" ? "Standard input" : path;
    throw new Problem({ ...error.details, problem: `${origin}: ${error.details.problem}` });
  }
}

/** Throws a problem if the file exists. */
export async function writeNewFile(path: string, content: string | Uint8Array): Promise<void> {
  await writeFile(path, content, { flag: "wx" }).catch((error) => refuseNewFile(path, error));
}

/** Creates a file that only its owner can read. Throws a problem if the file exists. */
export function openPrivateFile(path: string): Promise<FileHandle> {
  return open(path, "wx", 0o600).catch((error) => refuseNewFile(path, error));
}

/** Writes the text with a final newline, over any existing file. */
export async function saveText(path: string, text: string): Promise<void> {
  await writeFile(path, `${text}\n`).catch(async (error) => {
    throw await fileError(path, "written", error);
  });
}

export function fileExists(path: string): Problem {
  const problem = `${path} exists already and was left as it is.`;
  return new Problem({ code: "file-exists", problem, mend: "Name another file." });
}

/** Turns an error of the file system into a problem. The import is lazy, since every command loads this file. */
export async function fileError(path: string, verb: "read" | "written", error: unknown): Promise<Problem> {
  const { fileProblem } = await import("../runtime/yaml/errors.ts");
  return fileProblem(path, verb, asError(error));
}

async function refuseNewFile(path: string, error: unknown): Promise<never> {
  throw codeOf(error) === "EEXIST" ? fileExists(path) : await fileError(path, "written", error);
}
