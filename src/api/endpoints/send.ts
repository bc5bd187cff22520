import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { MAX_FIELD_LENGTH } from "../../core/event.ts";
import type { App, InForce } from "../app.ts";
import { problemDetailsOf } from "../problems.ts";
import { anyJson, optionalText, text } from "../schemas/requests.ts";
import { namePage } from "../schemas/responses.ts";

const field = optionalText(MAX_FIELD_LENGTH);

const statement = z.strictObject({
  source: text,
  eventId: field.describe("A repeat of it starts nothing. Flows retry their own actions, so always give one."),
  type: field,
  subject: field.describe("The id of the entity that changed."),
  version: field,
  actor: field,
  occurredAt: field,
  correlationId: field,
  body: anyJson.optional(),
});

const receipt = z.object({ eventId: z.string(), correlationId: z.string(), duplicate: z.boolean() });

export function addSend(app: App, inForce: InForce): void {
  app.get(
    "/send/sources",
    { schema: { summary: "List the sources that take events from the API", response: { 200: namePage } } },
    () => ({ items: inForce().sender.sources.map((name) => ({ name })), next: null }),
  );

  // Not 202, which a flow takes as a reason to poll.
  app.post(
    "/send",
    {
      schema: { summary: "Store an event", body: statement, response: { 200: receipt } },
      async onError(request, _reply, error) {
        const { sender, refusals } = inForce();
        const problem = problemDetailsOf(error);
        // With no such source, only a request that has a token and names one is taken for a sender's.
        if (!problem || (sender.sources.length === 0 && problem.code !== "unknown-source")) return;
        refusals.refused(sourceOf(request, sender.sources), problem, senderOf(request));
      },
    },
    async (request) => {
      const { sender, refusals } = inForce();
      const { source, body = null, ...fields } = request.body;
      const told = await sender.send(source, { ...fields, body, sender: request.actor });
      for (const name of [source, null]) refusals.passed(name, senderOf(request));
      return told;
    },
  );
}

/** A request's token and size are checked before its body is read, so a refused one may not have named its source. */
function sourceOf({ body }: FastifyRequest, sources: string[]): string | null {
  const named = (body as { source?: unknown } | null | undefined)?.source;
  if (named !== undefined) return sources.find((name) => name === named) ?? null;
  return sources.length === 1 ? (sources[0] ?? null) : null;
}

function senderOf({ ip, headers }: FastifyRequest): () => string {
  return () => `${ip} ${headers["user-agent"]}`;
}
