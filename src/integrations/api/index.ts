import assert from "node:assert";
import { z } from "zod";
import { jsonEvent } from "../../core/event.ts";
import { untried } from "../../core/probe.ts";
import type { SourceType } from "../../core/source.ts";

const settings = z.strictObject({
  type: z.literal("api").describe("Takes events from the connector, the API, or a program that embeds Onceflow."),
});

const apiSource: SourceType<typeof settings> = {
  settings,
  create: (_settings, context) => ({
    async send({ body, sender, ...fields }) {
      const [receipt] = await context.accept([{ ...jsonEvent(body, fields), sender }]);
      assert(receipt);
      return receipt;
    },
    probe: async () => [untried("Whether anything sends to it. Over the API, that needs a token with the scope send.")],
  }),
};

export const api = { sources: { api: apiSource } };
