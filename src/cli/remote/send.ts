import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Receipt } from "../../core/event.ts";
import { writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import { printable } from "../../core/printable.ts";
import { Problem } from "../../core/problem.ts";
import { signSample } from "../../integrations/webhook/index.ts";
import { loadSource } from "../../runtime/configuration/load.ts";
import { readInput } from "../files.ts";
import { EXIT, print, printJson, printNote } from "../output.ts";
import type { ServiceOptions } from "./api.ts";
import { apiPost } from "./post.ts";
import { requestAnything, requestJson } from "./request.ts";

interface Options extends ServiceOptions {
  config: string;
  id?: string;
  contentType: string;
  header?: Record<string, string>;
}

const receipt = z.object({ eventId: z.string(), correlationId: z.string(), duplicate: z.boolean() });
const hookReply = z.union([receipt, z.object({ items: z.array(receipt) })]);

export async function send(source: string, file: string | undefined, options: Options): Promise<void> {
  const settings = await loadSource(options.config, source, process.env);
  const id = options.id ?? randomUUID();
  const body = file === undefined ? testEvent(id) : await readInput(file);
  if (settings.type === "api") return state(source, body, options);
  if (settings.type !== "webhook") throw takesNoSample(source, settings);
  const { headers, queries } = signSample(settings, { body, id, now: Date.now() });

  const call = {
    url: options.url,
    path: `/hooks/${source}`,
    query: queries,
    headers: {
      "content-type": options.contentType,
      // Not every scheme has a header for the id. Unasked for, this one would hide an id in the body.
      ...(options.id && { "idempotency-key": options.id }),
      ...headers,
      ...options.header,
    },
    body,
  };
  if (settings.reply) return showReply(await requestAnything(call));

  showReceipts(await requestJson(hookReply, call), options);
}

async function state(source: string, bytes: Uint8Array, options: Options): Promise<void> {
  const body = new Payload(bytes, options.contentType).value;
  const statement = writeJson({ source, eventId: options.id ?? "", body });
  showReceipts(await requestJson(receipt, apiPost(options, "/send", statement)), options);
}

function showReceipts(reply: z.output<typeof hookReply>, { json }: Options): void {
  if (json) printJson(reply);
  else print(("items" in reply ? reply.items : [reply]).map(describe).join("\n") || "The batch holds no events.");
}

async function showReply(response: Response): Promise<void> {
  printNote(`The answer was ${response.status}.`);
  print((await response.text()).split("\n").map(printable).join("\n"));
  if (!response.ok) process.exitCode = EXIT.failed;
}

function takesNoSample(source: string, { type }: { type: string }): Problem {
  return new Problem({
    code: "no-sender",
    problem: `This command plays a sender, and "${source}" has the type ${type}, which finds its events itself.`,
    mend: "Name a source of the type webhook or api.",
  });
}

function testEvent(eventId: string): Buffer {
  return Buffer.from(JSON.stringify({ eventId, eventType: "onceflow.test", occurredAt: new Date(), entityId: "test" }));
}

function describe({ eventId, correlationId, duplicate }: Receipt): string {
  const verdict = duplicate ? "is a duplicate and starts nothing" : "was accepted";
  return printable(`Event ${eventId} ${verdict} (correlation id ${correlationId}).`);
}
