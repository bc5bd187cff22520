import { z } from "zod";
import { MOST_COLUMNS } from "./row.ts";

const format = z.enum(["csv", "jsonl"]);

const encoding = z
  .string()
  .refine(isEncoding, "This is not a known encoding. Write one such as utf-8, windows-1252 or utf-16le.")
  .optional()
  .describe("That of a file with no byte order mark, such as windows-1252. UTF-8 by default.");

const csv = z.strictObject({
  format: z.literal("csv").describe("Rows of cells with a delimiter between them."),
  encoding,
  delimiter: z
    .string()
    .regex(/^[^"\r\n]$/, 'This is not a delimiter. Write one character in double quotes, as in ";" or "\\t".')
    .optional()
    .describe("What stands between cells. By default, the first row shows it."),
  columns: z
    .array(z.string().min(1))
    .min(1)
    .max(MOST_COLUMNS)
    .refine((names) => new Set(names).size === names.length, "Two columns have the same name. Rename one.")
    .optional()
    .describe("The names of the columns, for a file with no header. With headerLine, they replace the header's."),
  headerLine: z.int().min(1).optional().describe("The line that the header is on. What is above it is left out."),
});

const jsonl = z.strictObject({ format: z.literal("jsonl").describe("A JSON value on each line."), encoding });

const inFull = z.discriminatedUnion("format", [csv, jsonl]);

/** They are stored as JSON with a split that is under way, so they hold only plain values. */
export type SplitSettings = z.output<typeof inFull>;
export type CsvSettings = z.output<typeof csv>;

export const splitSettings = z
  .union([format, inFull], "This does not say how to split. Write csv, jsonl, or settings such as { format: csv }.")
  .transform((given): SplitSettings => (typeof given === "string" ? { format: given } : given));

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}
