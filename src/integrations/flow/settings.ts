import { z } from "zod";
import { oneOrMore } from "../../core/settings.ts";
import { liveKeys } from "./live/settings.ts";

const name = z.string().min(1);

export const flowSettings = z.strictObject({
  type: z.literal("flow").describe("Runs an exported flow here, and goes on with it after a wait or a crash."),
  path: name.describe("A flow's JSON, a solution or package zip, an ARM template, or a folder of them."),
  name: name.optional().describe("Which flow to run, if the path holds several that no other starts."),
  parameters: z
    .record(name, z.json())
    .default({})
    .describe("Values for the flow's parameters and environment variables, in place of those exported."),
  idempotent: oneOrMore(name)
    .default([])
    .describe("Actions whose call may be repeated, with the same Idempotency-Key, when its outcome is unknown."),
  ...liveKeys,
});

export type FlowSettings = z.output<typeof flowSettings>;
