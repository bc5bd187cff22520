// The endpoints through which a flow sends an event to a source of the type `api`.
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { MAX_FIELD_LENGTH } from "../../core/event.ts";
import { anyJson, optionalText } from "../../core/request-fields.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { problemDetailsOf } from "../problems.ts";
import { text } from "../schemas/requests.ts";
import { namePage, onlyPage } from "../schemas/responses.ts";

const field = optionalText(MAX_FIELD_LENGTH);

const eventToSend = z.strictObject({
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

export function addSend(app: App, { inForce }: EndpointContext): void {
  app.get("/send/sources", spec("List the sources that take events from the API", namePage), () =>
    onlyPage(inForce().sender.sources.map((name) => ({ name }))),
  );

  // This answers 200, because a flow's HTTP action takes 202 as a reason to poll.
  app.post(
    "/send",
    {
      ...spec("Store an event", receipt, { body: eventToSend }),
      async onError(request, _reply, error) {
        const { sender, refusals } = inForce();
        const problem = problemDetailsOf(error);
        // A recorded refusal becomes a concern. With no `api` source configured, stray requests should not raise one,
        // so record only `unknown-source`, which only a caller with a valid token can cause.
        if (!problem || (sender.sources.length === 0 && problem.code !== "unknown-source")) return;
        refusals.recordRefusal(sourceOf(request, sender.sources), problem, senderOf(request));
      },
    },
    async (request) => {
      const { sender, refusals } = inForce();
      const { source, body = null, ...fields } = request.body;
      const stored = await sender.send(source, { ...fields, body, sender: request.actor });
      for (const name of [source, null]) refusals.recordSuccess(name, senderOf(request));
      return stored;
    },
  );
}

/**
 * The source that a refused request was meant for, or null if that is unknown. A request that is refused for its token
 * or its size has no parsed body. If there is only one source, that source is assumed.
 */
function sourceOf({ body }: FastifyRequest, sources: string[]): string | null {
  const named = (body as { source?: unknown } | null | undefined)?.source;
  if (named !== undefined) return sources.find((name) => name === named) ?? null;
  return sources.length === 1 ? (sources[0] ?? null) : null;
}

function senderOf({ ip, headers }: FastifyRequest): () => string {
  return () => `${ip} ${headers["user-agent"]}`;
}
