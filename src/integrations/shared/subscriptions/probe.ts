import type { ProbeResult } from "../../../core/probe.ts";
import { writeDuration } from "../../../core/settings.ts";
import type { SourceContext } from "../../../core/source.ts";

/** What can be told of a source's notices without subscribing. */
export function probeNotices(
  { notices, every }: { notices: boolean; every: number },
  { hookUrl }: SourceContext,
): ProbeResult {
  const timed = `it reads every ${writeDuration(every)}`;
  if (!notices) return { status: "ok", text: `Notices are switched off, so ${timed}.` };
  if (!hookUrl) return { status: "ok", text: `Without a publicUrl it gets no notices, so ${timed}.` };
  if (!/^https:/i.test(hookUrl)) {
    const text = `Microsoft sends notices to https alone, so ${timed}. Change publicUrl, or set notices to false.`;
    return { status: "warning", text };
  }
  return { status: "untried", text: `Only subscribing can show whether Microsoft reaches ${hookUrl}.` };
}
