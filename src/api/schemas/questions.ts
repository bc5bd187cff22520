import { z } from "zod";
import { CHOICES } from "../../core/question.ts";
import { time } from "./replies.ts";
import { pauseRequest } from "./routes.ts";

export const question = z.object({
  count: z.int().describe("How many items its first listing found."),
  since: time,
  answer: z.object({ choice: z.enum(CHOICES), actor: z.string(), at: time }).nullable(),
});

export const answerRequest = pauseRequest.extend({
  since: z.iso
    .datetime()
    .optional()
    .describe("That of the question which you saw. If the source has asked anew, nothing is changed."),
});

export type Question = z.input<typeof question>;
