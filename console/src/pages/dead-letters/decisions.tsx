import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ComponentProps, useState } from "react";
import { scopeOfDecision } from "../../../../src/core/job.ts";
import { post } from "../../api/client.ts";
import { overviewQuery } from "../../api/queries.ts";
import type { ApiDecisionReport, ApiJob, DecisionAction } from "../../api/types.ts";
import { Check } from "../../components/fields.tsx";
import { Text } from "../../components/text.tsx";
import { toast } from "../../components/toasts.tsx";
import { counted, formatNumber } from "../../text/format.ts";

export type DeadLetter = Pick<ApiJob, "id" | "route" | "reason">;
export type Filter = { ids?: number[] } & {
  [_ in "route" | "reason" | "type" | "subject" | "key" | "since" | "until"]?: string;
};

interface Decision {
  filter: Filter;
  reason: string;
  previewId?: string;
  limit?: number;
  pace?: number;
  force?: boolean;
  blockKey?: boolean;
  body?: string;
  bodyBase64?: string;
}

export const WORDS: Record<DecisionAction, { verb: string; done: string }> = {
  reprocess: { verb: "Reprocess", done: "reprocessed" },
  discard: { verb: "Discard", done: "discarded" },
  confirm: { verb: "Confirm as done", done: "confirmed as done" },
  withdraw: { verb: "Withdraw", done: "withdrawn" },
};

/** Such as "3 dead letters". */
export function countedFor(action: DecisionAction, count: number): string {
  return counted(count, scopeOfDecision(action).noun);
}

export function preview(action: DecisionAction, decision: Omit<Decision, "reason">): Promise<ApiDecisionReport> {
  return post(scopeOfDecision(action).path, { ...decision, reason: "Preview", dryRun: true });
}

/** One dialog has one request id, so a decision that is sent again after a lost answer is still carried out once. */
export function useDecide() {
  // `randomUUID` is missing over plain HTTP.
  const [requestId] = useState(() => `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`);
  const [wasSent, setSent] = useState(false);

  async function decide(action: DecisionAction, decision: Decision): Promise<ApiDecisionReport> {
    setSent(true);
    const report = await post<ApiDecisionReport>(scopeOfDecision(action).path, { ...decision, requestId });
    if (report.count === 0) throw nothingChanged(report);
    toast(
      <>
        {countedFor(action, report.count)} {WORDS[action].done}.{" "}
        {report.skipped > 0 && (
          <Text>{`${formatNumber(report.skipped)} skipped. ${report.skippedBecause[0]?.cause} `}</Text>
        )}
        <Link to="/audit/$id" params={{ id: String(report.auditId) }}>
          See the audit record
        </Link>
      </>,
    );
    return report;
  }

  /** If the job would be skipped, this fails with the cause, and the operator keeps what they typed. */
  async function decideOne(action: DecisionAction, decision: Decision): Promise<ApiDecisionReport> {
    const report = wasSent ? undefined : await preview(action, decision);
    if (report?.count === 0) throw nothingChanged(report);
    return decide(action, { ...decision, previewId: report?.previewId ?? undefined });
  }

  return { decide, decideOne };
}

function nothingChanged({ skippedBecause }: ApiDecisionReport): Error {
  return new Error(["Nothing was changed.", ...skippedBecause.map(({ cause }) => cause)].join(" "));
}

/** This checkbox is shown only where a later job can have overtaken a dead letter. */
export function ForceCheck({ route, ...rest }: { route: string | undefined } & ComponentProps<"input">) {
  const routes = useQuery(overviewQuery).data?.routes ?? [];
  if (!routes.some(({ name, settings }) => name === (route ?? name) && settings?.gates.includes("ordered")))
    return null;
  return (
    <Check name="force" {...rest}>
      Also if a later job of the same subject has overtaken it. The target then gets the older change last.
    </Check>
  );
}
