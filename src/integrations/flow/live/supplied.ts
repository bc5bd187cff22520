// Loads and calls the operations that the user supplies as functions, under the `operations` setting.

import { resolve } from "node:path";
import { z } from "zod";
import { unlessAborted } from "../../../core/clock.ts";
import type { FlowOperation } from "../../../core/handler.ts";
import { readJson } from "../../../core/json-reader.ts";
import { Problem } from "../../../core/problem.ts";
import type { ActionReply } from "../../../wdl/interpreter/index.ts";
import { describeError, isRejection, showsNoEffect } from "../../handler/child/errors.ts";
import { toPlainValue, writePlainValue } from "../../handler/values.ts";
import type { LiveInvocation } from "../../shared/live/invocation.ts";
import { callRefused, errorReply } from "../../shared/live/replies.ts";

export type SuppliedOperation = FlowOperation<unknown>;

const returnedReply = z
  .strictObject({
    statusCode: z.int().min(200).max(599).default(200),
    headers: z.record(z.string(), z.string()).default({}),
    body: z.unknown().optional(),
  })
  .prefault({});

const LOAD_FAILURES: Record<string, string> = {
  missing: "is not a file.",
  "no-function": "has no function as its default export.",
};

export async function loadSupplied(name: string, path: string, folder: string): Promise<SuppliedOperation> {
  // Imported only now, because it loads a TypeScript compiler, which would slow the start of flows that do not need it.
  const { loadModule } = await import("../../handler/child/load.ts");
  const file = resolve(folder, path);
  const loaded = await loadModule<SuppliedOperation>(file);
  if (typeof loaded === "function") return loaded;

  throw new Problem({
    code: "operation-not-loaded",
    problem: `operations.${name}: ${file} ${LOAD_FAILURES[loaded.cause] ?? `cannot be loaded.\n${loaded.error}\n`}`,
    mend: "Name a module, from the configuration's folder, that has: export default async (inputs) => ({ body })",
  });
}

export async function callSupplied(operation: SuppliedOperation, invocation: LiveInvocation): Promise<ActionReply> {
  const { call, signal, idempotencyKey } = invocation;
  const context = { flow: call.flow.name, action: call.step.name, idempotencyKey, signal };
  let result: unknown;

  signal.throwIfAborted();
  invocation.mayHaveTakenEffect = true;
  try {
    result = await unlessAborted(signal, Promise.resolve(operation(toPlainValue(call.inputs), context)));
  } catch (error) {
    signal.throwIfAborted();
    // The error's message goes into the reply's body, which is hidden if the action's outputs are secure.
    return errorReply(statusOf(error), "OperationFailed", describeError(error));
  }
  return readReturnedReply(result);
}

/** The status that a server would answer with for this error. A 500 leaves open whether the work was done. */
function statusOf(error: unknown): number {
  if (!showsNoEffect(error)) return 500;
  return isRejection(error) ? 400 : 503;
}

function readReturnedReply(result: unknown): ActionReply {
  try {
    const { statusCode, headers, body } = returnedReply.parse(result);
    return { kind: "reply", statusCode, headers, body: readJson(writePlainValue(body)) };
  } catch {
    const fix = "Return nothing, or { statusCode, headers, body }.";
    throw callRefused("The supplied function did not return a reply.", fix);
  }
}
