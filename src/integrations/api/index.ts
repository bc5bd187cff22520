import assert from "node:assert";
import { z } from "zod";
import { Payload } from "../../core/payload.ts";
import { untried } from "../../core/probe.ts";
import type { SourceType } from "../../core/source.ts";

const JSON_TYPE = "application/json";

const settings = z.strictObject({
  type: z.literal("api").describe("Takes events from the connector, the API, or a program that embeds Onceflow."),
});

const apiSource: SourceType<typeof settings> = {
  settings,
  create: (_settings, context) => ({
    async send({ body, sender, ...fields }) {
      const payload = Payload.ofJson(body);
      const [receipt] = await context.accept([
        { payload, fields, sender, headers: { "content-type": JSON_TYPE }, queries: {} },
      ]);
      assert(receipt);
      return receipt;
    },
    probe: async () => [untried("Whether anything sends to it. Over the API, that needs a token with the scope send.")],
  }),
};

export const api = { sources: { api: apiSource } };
