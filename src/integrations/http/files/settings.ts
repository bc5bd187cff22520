import { z } from "zod";
import { linkFor } from "../../../core/download.ts";
import { size } from "../../../core/settings.ts";

const FORMS = ["bytes", "multipart", "base64", "link", "description"] as const;

export const fileSettings = z
  .strictObject({
    as: z
      .enum(FORMS, `This is not a way to send a file. Use one of ${FORMS.join(", ")}.`)
      .default("bytes")
      .describe("The bytes as they are, a form, Power Automate's envelope, a download link, or only the description."),
    field: z
      .string()
      .regex(/^[\w.[\]-]+$/, "This is not a field's name. Use letters, digits, dots, hyphens and brackets.")
      .optional()
      .describe("With multipart, the name of the form's field. By default, file."),
    linkAbove: size.optional().describe("A larger file is sent as a download link."),
    linkFor,
  })
  .refine(({ as, field }) => field === undefined || as === "multipart", {
    path: ["field"],
    error: "Only a form has fields. Remove this, or set as: multipart.",
  })
  .refine(({ as, linkAbove }) => linkAbove === undefined || (as !== "link" && as !== "description"), {
    path: ["linkAbove"],
    error: "This target sends no file's bytes, whatever its size. Remove this, or change as.",
  });

export type FileSettings = z.output<typeof fileSettings>;
