import { z } from "zod";
import { linkFor } from "../../core/job-message.ts";
import { size } from "../../core/settings.ts";
import { checkCall, commonCallSettings } from "./call-settings.ts";
import { STATUS_CLASSES } from "./classify.ts";
import { carriesBody, SIGNATURE_HEADERS } from "./request-parts.ts";

const FORMS = ["bytes", "multipart", "base64", "link", "description"] as const;
const MIN_KEY_BYTES = 24;

const NOT_A_SECRET = `This is not a signing secret. Write whsec_ and then ${MIN_KEY_BYTES} or more random bytes in base64.`;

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

export type HttpFileSettings = z.output<typeof fileSettings>;

const statuses = z.record(
  z.string().regex(/^[2-5]\d\d$/, "This is not a status. Use a number from 200 to 599."),
  z.enum(STATUS_CLASSES, `This is not a class of outcome. Use one of ${STATUS_CLASSES.join(", ")}.`),
);

const signingKey = z
  .string(NOT_A_SECRET)
  .regex(/^(?:whsec_)?[A-Za-z\d+/]+={0,2}$/, NOT_A_SECRET)
  .transform((secret) => Buffer.from(secret.replace(/^whsec_/, ""), "base64"))
  .refine(({ length }) => length >= MIN_KEY_BYTES, NOT_A_SECRET);

const signSettings = z.strictObject({
  secrets: z
    .array(signingKey, "This needs a list of secrets. Write secrets: [...], even for one.")
    .min(1, "This list is empty. Add the secret that the receiver knows.")
    .describe("Each gives one signature. List the new secret beside the old while you rotate them."),
});

export const httpSettings = z
  .strictObject({
    type: z.literal("http").describe("Calls a URL, such as that of a flow's HTTP trigger."),
    ...commonCallSettings("POST"),
    idempotent: z.boolean().default(false).describe("Whether to repeat a call that may have taken effect."),
    statuses: statuses.default({}).describe("Moves a status to another class of outcome, as in {409: done}."),
    callback: z.boolean().default(false).describe("Whether the job waits for the flow to report how it ended."),
    sign: signSettings.optional().describe("Signs each call as a Standard Webhook."),
    file: fileSettings.optional().describe("How to send an event's file. By default, as its bytes."),
  })
  .superRefine(checkCall)
  .refine(({ file, body, method }) => !file || (!body && carriesBody(method)), {
    path: ["file"],
    error: "A call that has a body setting, or is a GET or HEAD, carries no file. Remove one or the other.",
  })
  .refine(({ file, headers }) => file?.as !== "multipart" || !headers.has("content-type"), {
    path: ["headers"],
    error: "A form's Content-Type names its boundary, so Onceflow sets it. Remove it here.",
  })
  .refine(({ sign, headers }) => !sign || !SIGNATURE_HEADERS.some((name) => headers.has(name)), {
    path: ["headers"],
    error: `With sign, Onceflow sets ${SIGNATURE_HEADERS.join(", ")}. Remove them here.`,
  });

export type HttpSettings = z.output<typeof httpSettings>;
