import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { permits } from "../../core/token.ts";
import type { Mask } from "../../operations/masks/masks.ts";
import type { HistoryStore } from "../../store/history/index.ts";
import type { StoredTrigger } from "../../store/queue.ts";
import { reason } from "../schemas/requests.ts";

export const bodyQuery = z.strictObject({
  unmask: reason.optional().describe("Why the masked fields are needed, for the audit log. It takes the scope admin."),
});

interface StoredBody {
  trigger: StoredTrigger;
  mask: Mask | undefined;
  /** Which one it is, for the audit log. */
  selection: Record<string, string>;
}

type Request = FastifyRequest & { query: z.output<typeof bodyQuery> };

/** The bytes are a stranger's, so a browser is told to save them and never to run them. */
export async function sendStoredBody(history: HistoryStore, request: Request, reply: FastifyReply, stored: StoredBody) {
  const { trigger, mask, selection } = stored;
  let payload = new Payload(trigger.body, trigger.contentType);
  if (mask && request.query.unmask === undefined) {
    await payload.decodeAhead();
    payload = mask.payload(payload);
    reply.header("x-onceflow-masked", "true");
  } else if (mask) {
    await unmask(history, request, selection);
  }
  const { bytes, contentType } = payload;
  return reply
    .header("content-type", contentType && /^[ -~]+$/.test(contentType) ? contentType : "application/octet-stream")
    .header("content-disposition", "attachment")
    .header("content-security-policy", "sandbox")
    .header("x-content-type-options", "nosniff")
    .send(Buffer.from(bytes));
}

/** Rejects unless the caller may see behind a mask, and records that they did. */
export async function unmask(
  history: HistoryStore,
  request: Request,
  selection: Record<string, string>,
): Promise<void> {
  if (!permits(request.scopes, "admin")) throw onlyForAdmins();
  await history.audit.record({
    actor: request.actor,
    action: "unmask",
    reason: request.query.unmask ?? "",
    selection,
  });
}

function onlyForAdmins(): Problem {
  return new Problem({
    code: "forbidden",
    status: 403,
    problem: "Masked fields are shown only with the scope admin.",
    mend: "Leave unmask out.",
  });
}
