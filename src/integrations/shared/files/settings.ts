// The settings that all sources of files have.
import { z } from "zod";
import { duration, oneOrMore, size } from "../../../core/settings.ts";
import { splitSettings } from "./rows/settings.ts";

const patterns = oneOrMore(z.string().min(1).max(200));

const sidecar = z
  .string()
  .regex(
    /^(?!\{name\}$)[^{}/\\*]*\{(?:name|stem)\}[^{}/\\*]*$(?<!^\{stem\})/,
    'This does not name a file beside the other. Write it as in "{name}.done" or "{stem}.ok", with the quotes.',
  );

export function fileKeys(destination: z.ZodType<string>, defaults: { every: string }) {
  const disposal = z
    .union(
      [z.enum(["leave", "delete"]), z.strictObject({ moveTo: destination.describe("The folder to move it to.") })],
      "This does not say what becomes of the file. Write leave, delete, or { moveTo: ./done }.",
    )
    .default("leave");
  return {
    include: patterns.optional().describe("Only files that match one of these, such as *.pdf, in any letter case."),
    exclude: patterns.optional().describe("No files or subfolders that match one of these."),
    subfolders: z.boolean().default(false).describe("Whether to look in subfolders too."),
    temporary: z.boolean().default(false).describe("Whether to take lock files, temporary files and hidden ones too."),
    every: duration
      .prefault(defaults.every)
      .describe("How often everything is listed, in case a notification is lost."),
    settle: duration
      .optional()
      .describe(
        "How long a file must stay unchanged: by default 30s, or 2s if its content shows its own end. That end is always waited for.",
      ),
    readTwice: z.boolean().default(false).describe("Whether two reads, a settle apart, must give the same bytes."),
    marker: sidecar.optional().describe("A file counts as written once this one is beside it, such as {name}.done."),
    checksum: sidecar.optional().describe("A file must match the checksum in this one, such as {name}.sha256."),
    minSize: size.prefault("1B").describe("A smaller file is waited for. 0B takes empty ones."),
    maxSize: size.prefault("4GB").describe("A larger file is not copied, and is parked as a dead letter."),
    reportAfter: duration.prefault("10m").describe("A file that has waited this long needs attention."),
    deletes: z.boolean().default(false).describe("Whether a file that disappears is an event."),
    onDone: disposal.describe(
      "What becomes of the original once all its routes have ended well. One that no target received is not deleted.",
    ),
    onFailed: disposal.describe("What becomes of it once they have ended, and one has a dead letter."),
    split: splitSettings.optional().describe("Makes an event of each row, in place of one for the file."),
  };
}

export type FileSettings = z.output<z.ZodObject<ReturnType<typeof fileKeys>>> & {
  /** Of the keys that all sources have. */
  repeats?: boolean | undefined;
};

export function leavesOriginals({ onDone, onFailed }: FileSettings): boolean {
  return onDone === "leave" && onFailed === "leave";
}

export function destinationsOf({ onDone, onFailed }: FileSettings): string[] {
  return [onDone, onFailed].flatMap((action) => (typeof action === "object" ? action.moveTo : []));
}
