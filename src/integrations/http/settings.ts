import { z } from "zod";
import { callKeys, checkCall } from "./call-settings.ts";
import { STATUS_CLASSES } from "./classify.ts";
import { carriesBody } from "./content.ts";
import { fileSettings } from "./files/settings.ts";
import { SIGNATURE_HEADERS, signSettings } from "./sign.ts";

const statuses = z.record(
  z.string().regex(/^[2-5]\d\d$/, "This is not a status. Use a number from 200 to 599."),
  z.enum(STATUS_CLASSES, `This is not a class of outcome. Use one of ${STATUS_CLASSES.join(", ")}.`),
);

export const settings = z
  .strictObject({
    type: z.literal("http").describe("Calls a URL, such as that of a flow's HTTP trigger."),
    ...callKeys("POST"),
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

export type HttpSettings = z.output<typeof settings>;
