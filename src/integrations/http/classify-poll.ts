import { type CallReply, mayPass, NO_RESPONSE } from "../../core/call-end.ts";
import type { StatusOverrides } from "./classify.ts";
import { nameOfStatus, type Verdict } from "./reply.ts";

/** These may speak of the poll's URL and not of the work. Read as a failure, they would invite a second run. */
const UNCLEAR_STATUSES = new Set([403, 404, 405, 410]);

/** Never gives `transient`: work that was taken on is not started again. */
export function classifyPoll(reply: CallReply, moved: StatusOverrides): Verdict {
  const { status, errorCode } = reply;
  const answered = (kind: Verdict["kind"], remark: string): Verdict => ({
    kind,
    detail: `The poll was answered ${nameOfStatus(status)}, ${remark}.`,
  });

  if (status === 202) return answered("pending", "so the work goes on");
  if (errorCode === NO_RESPONSE) {
    return answered("unknown", "as the run ended without a reply, and may have had effects");
  }
  // A 500 is how a run says that it failed.
  if (status !== 500 && mayPass(reply)) return answered("pending", "and will be made again");
  if (UNCLEAR_STATUSES.has(status)) return answered("unknown", "so how the work ended is not known");

  const movedTo = moved[status];
  if (movedTo && movedTo !== "transient") return answered(movedTo, `which this route counts as ${movedTo}`);

  if (status < 300) return answered("done", "so the work is done");
  if (status < 400) return answered("unknown", "and redirects are not followed");
  if (status < 500) return answered("permanent", "so the work failed");
  return { ...answered("permanent", "so the work failed, perhaps half way"), isPartial: true };
}
