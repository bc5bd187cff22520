import type { Upload } from "../../../clients/http/upload.ts";
import { Problem } from "../../../core/problem.ts";
import { nameOfStatus, type Verdict } from "../reply.ts";
import type { Failure, Reply } from "../sender.ts";

/**
 * The verdict on a call whose body went out only in part, unless the usual one holds: a refusal means the same however
 * early it comes. A target may work on a stream as it arrives, so a part is never taken to have had no effect.
 */
export function classifyUpload({ sent, length, failure }: Upload, result: Reply | Failure): Verdict | undefined {
  if (sent === length || result.kind === "unsent") return undefined;
  if (result.kind === "reply" && result.status >= 300) return undefined;

  const part = `At most ${sent} of the call's ${length} bytes were sent, and the target may have acted on those.`;
  if (failure instanceof Problem) return { kind: "unknown", detail: `${part} ${failure.message}` };
  const why =
    result.kind === "reply"
      ? `It answered ${nameOfStatus(result.status)} without waiting for the rest.`
      : `Then ${result.cause}. A large file may need a longer timeout, or file.linkAbove.`;
  return { kind: "unknown", detail: `${part} ${why}` };
}
