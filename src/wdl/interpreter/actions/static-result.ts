import { objectAt, textAt, valueAt } from "../../definitions/values.ts";
import type { Execution } from "../execution.ts";
import { type ActionOutcome, failed } from "../result.ts";
import { statusCodeNamed } from "./status-words.ts";

/** What the definition gives in place of running the action, if it does. */
export function staticResultOf({ flow, step }: Execution): ActionOutcome | undefined {
  const setting = valueAt(step.json, "runtimeConfiguration", "staticResult");
  if (textAt(setting, "staticResultOptions")?.toLowerCase() !== "enabled") return undefined;
  const name = textAt(setting, "name") ?? "";
  const result = valueAt(flow.definition, "staticResults", name);
  if (!result) return failed("InvalidTemplate", `The flow has no static result "${name}".`);

  const word = textAt(result, "outputs", "statusCode");
  const outputs = { ...objectAt(result, "outputs"), ...(word && { statusCode: statusCodeNamed(word) ?? word }) };
  const code = textAt(result, "code") ?? word ?? "OK";
  const status = textAt(result, "status")?.toLowerCase() ?? "succeeded";
  if (status === "succeeded") return { code, outputs };
  const message = textAt(result, "error", "message") ?? "Its static result says so.";
  const error = { code: textAt(result, "error", "code") ?? code, message };
  return { status: status === "timedout" ? "TimedOut" : "Failed", code, outputs, error };
}
