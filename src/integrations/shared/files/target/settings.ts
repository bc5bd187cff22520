import { z } from "zod";
import { partsOf, type Template } from "../../../../wdl/expressions/index.ts";
import { template } from "../../../../wdl/expressions/settings.ts";
import { flawOf } from "./names.ts";

const UNSTEADY_FUNCTIONS = ["guid", "rand", "utcnow", "getfuturetime", "getpasttime"];

/** The settings that all targets which write files have. */
export const fileTargetKeys = {
  name: template
    .superRefine((name, context) => {
      const mistake = mistakeIn(name);
      if (mistake) context.addIssue(mistake);
    })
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

export type FileTargetSettings = z.output<z.ZodObject<typeof fileTargetKeys>>;

function mistakeIn(name: Template): string | undefined {
  const parts = partsOf(name);
  const functions = parts.flatMap((part) => (typeof part === "string" ? [] : part.functions));
  if (functions.some((called) => UNSTEADY_FUNCTIONS.includes(called))) {
    return "This name would change from one attempt to the next, so a repeat would make a second file. Use the event's own id or time in place of chance and the clock.";
  }
  const flaw = flawOf(parts.map((part) => (typeof part === "string" ? part : "x")).join(""));
  return flaw && `This name ${flaw}. Write one such as orders/@{triggerBody()?['id']}.json.`;
}
