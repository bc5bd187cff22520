import type { Outcome, Reply } from "../../core/job.ts";
import { writeJson } from "../../core/json.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import type { ActionResult, FlowResponse, RunResult } from "../../wdl/interpreter/index.ts";

const STATUS_WORDS = { Succeeded: "succeeded", Failed: "failed", TimedOut: "timed out", Cancelled: "was cancelled" };

/** A run that answers with success and then fails has not done its work, so that answer is withheld. */
export function outcomeOfRun({ status, response, actions }: RunResult): Outcome {
  const isRefusal = response !== undefined && response.statusCode >= 400;
  const isDone = status === "Succeeded" && !isRefusal;
  const unseen = isDone ? actions.flatMap(unseenFailuresOf)[0] : undefined;
  if (unseen) {
    const detail = `The run succeeded, but its child flow "${unseen.flow.name}" ${STATUS_WORDS[unseen.status]}.`;
    return { kind: "permanent", detail };
  }
  const culprit = actions.findLast(({ status }) => status === "Failed" || status === "TimedOut");
  const cause = status !== "Succeeded" && culprit ? ` at the action ${culprit.step.name} (${culprit.code})` : "";
  const answer = response && (isDone || isRefusal) ? response : undefined;
  return {
    kind: isDone ? "done" : "permanent",
    detail: `The run ${STATUS_WORDS[status]}${cause}${isRefusal ? `, and answered with ${response.statusCode}` : ""}.`,
    status: answer?.statusCode,
    reply: answer && replyOf(answer),
  };
}

/** Child flows that went wrong after their Response, or without having one, so that no error path could know. */
function unseenFailuresOf({ passes, child, status }: ActionResult): RunResult[] {
  if (passes) return passes.flatMap(unseenFailuresOf);
  if (!child) return [];
  return status === "Succeeded" && child.status !== "Succeeded" ? [child] : child.actions.flatMap(unseenFailuresOf);
}

function replyOf({ statusCode: status, headers, body }: FlowResponse): Reply {
  const stated = ifValidHeader(textAt(headers, "Content-Type"));
  const [type, content] = [ifValidHeader(textAt(body, "$content-type")), textAt(body, "$content")];
  if (body === null) return { status, contentType: null, body: Buffer.alloc(0) };
  if (type && content !== undefined)
    return { status, contentType: stated ?? type, body: Buffer.from(content, "base64") };
  return typeof body === "string"
    ? { status, contentType: stated ?? "text/plain; charset=utf-8", body: Buffer.from(body) }
    : { status, contentType: stated ?? "application/json", body: Buffer.from(writeJson(body)) };
}

function ifValidHeader(text: string | undefined): string | undefined {
  return text !== undefined && /^[ -~]+$/.test(text) ? text : undefined;
}
