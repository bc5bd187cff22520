import { z } from "zod";
import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { Json } from "../../core/json.ts";
import { duration } from "../../core/settings.ts";
import type { Delivery, Lookup } from "../../core/target.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import { expression } from "../../wdl/expressions/settings.ts";
import { type Call, CallBuilder, explain } from "./call.ts";
import { callKeys, checkCall } from "./call-settings.ts";
import { classifyLookup } from "./classify-lookup.ts";
import { outcomeOf } from "./reply.ts";
import { Sender } from "./sender.ts";

export const lookupSettings = z
  .strictObject({
    ...callKeys("GET"),
    after: duration
      .optional()
      .describe("The longest that the work can take. Only with this does a no repeat the work."),
    found: expression
      .optional()
      .describe("Whether a 200 shows that the call took effect. Its JSON body is variables('reply')."),
  })
  .superRefine(checkCall);

export type LookupSettings = z.output<typeof lookupSettings>;

export function createLookup(settings: LookupSettings, clock: Clock): Lookup {
  const { found } = settings;
  const calls = new CallBuilder(settings, clock);
  const sender = new Sender(settings.auth, clock);

  async function ask(delivery: Delivery): Promise<Outcome> {
    let call: Call;
    try {
      call = calls.build(delivery);
    } catch (error) {
      return { kind: "unknown", detail: `The lookup could not be made. ${explain(error)}` };
    }

    const wait = { for: "lookup" } as const;
    const result = await sender.send(call, delivery.timeoutMs);
    if (result.kind !== "reply")
      return { kind: "pending", detail: `The lookup failed, because ${result.cause}.`, wait };

    const scope = triggerScope(delivery.trigger, clock);
    const isFound = found && ((reply: Json) => found.evaluate({ ...scope, variables: { reply } }));
    const verdict = classifyLookup(result, { path: call.request.path, isFound });
    const outcome = outcomeOf(verdict.kind === "pending" ? { ...verdict, wait } : verdict, result, clock.now());
    // The run that answered is the lookup's own, and must not pass for the job's.
    return { ...outcome, runId: undefined };
  }

  return { afterMs: settings.after, ask, close: () => sender.close() };
}
