// Operations that the user has written as functions.
import { resolve } from "node:path";
import { z } from "zod";
import type { FlowOperation } from "../../../core/handler.ts";
import { readJson } from "../../../core/json-reader.ts";
import { Problem } from "../../../core/problem.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import { describeError, isRejection, showsNoEffect } from "../../handler/child/errors.ts";
import { toValue, writeValue } from "../../handler/values.ts";
import type { Errand } from "../../shared/live/errand.ts";
import { errorReply, refusal } from "./sent.ts";

export type Supplied = FlowOperation<unknown>;

const returned = z
  .strictObject({
    statusCode: z.int().min(200).max(599).default(200),
    headers: z.record(z.string(), z.string()).default({}),
    body: z.unknown().optional(),
  })
  .prefault({});

const CAUSES = { missing: "is not a file", "no-function": "has no function as its default export" };

export async function loadSupplied(name: string, path: string, folder: string): Promise<Supplied> {
  // Loaded here, so that a flow which needs no compiler starts without one.
  const { load } = await import("../../handler/child/load.ts");
  const file = resolve(folder, path);
  const loaded = await load<Supplied>(file);
  if (typeof loaded === "function") return loaded;
  const what = loaded.cause === "missing" || loaded.cause === "no-function" ? CAUSES[loaded.cause] : undefined;
  throw new Problem({
    code: "operation-not-loaded",
    problem: `operations.${name}: ${file} ${what ? `${what}.` : `cannot be loaded.\n${loaded.error}\n`}`,
    mend: "Name a module, from the configuration's folder, that has: export default async (inputs) => ({ body })",
  });
}

export async function callSupplied(operation: Supplied, errand: Errand): Promise<Reply> {
  const { call, signal, idempotencyKey } = errand;
  const context = { flow: call.flow.name, action: call.step.name, idempotencyKey, signal };
  let result: unknown;
  signal.throwIfAborted();
  errand.mayHaveTakenEffect = true;
  try {
    result = await errand.unlessGivenUp(Promise.resolve(operation(toValue(call.inputs), context)));
  } catch (error) {
    signal.throwIfAborted();
    // The error's words go into the body, which is hidden if the action's outputs are secure.
    return errorReply(statusOf(error), "OperationFailed", describeError(error));
  }
  return replyIn(result);
}

/** As a server would say it: a 500 leaves open whether the work was done. */
function statusOf(error: unknown): number {
  if (!showsNoEffect(error)) return 500;
  return isRejection(error) ? 400 : 503;
}

function replyIn(result: unknown): Reply {
  try {
    const { statusCode, headers, body } = returned.parse(result);
    return { kind: "reply", statusCode, headers, body: readJson(writeValue(body)) };
  } catch {
    throw refusal("The supplied function did not return a reply.", "Return nothing, or { statusCode, headers, body }.");
  }
}
