import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import type { ApiDecisionReport, DecisionAction } from "../../api/types.ts";
import { OrderDialog } from "../../components/dialog.tsx";
import { Check, Input, Select } from "../../components/fields.tsx";
import { Notice } from "../../components/layout.tsx";
import { Failure } from "../../components/states.tsx";
import { Text } from "../../components/text.tsx";
import { formatDuration, formatNumber } from "../../text/format.ts";
import { countedFor, type Filter, ForceCheck, preview, useDecide, WORDS } from "./decisions.tsx";

const CONSEQUENCES: Record<DecisionAction, string> = {
  reprocess:
    "Each is delivered again with the same key. Steps that a flow has done are repeated, unless it guards them, as with the ledger.",
  discard:
    "Nothing is delivered, and this cannot be undone. One that surely had no effect frees its key, so a later event with that key runs. One that may have taken effect keeps it.",
  confirm: "Nothing is delivered. Each counts as completed, so do this only if the work is in the target.",
  withdraw: "Each becomes a dead letter, and is not delivered unless it is reprocessed.",
};

const PACES: [string, string][] = [
  ["", "As fast as the route allows"],
  ["50", "50 a second"],
  ["10", "10 a second"],
  ["1", "1 a second"],
  ["0.1", "6 a minute"],
];

interface DecisionProps {
  action: DecisionAction;
  filter: Filter;
  /** Whether any of the selection has the reason `conflict`. */
  hasConflicts?: boolean;
  onClose(): void;
}

/** Shows what a decision would do to a selection, and then carries it out. */
export function DecisionDialog({ action, filter, hasConflicts, onClose }: DecisionProps) {
  const [force, setForce] = useState<boolean>();
  const [limit, setLimit] = useState<number>();
  const [pace, setPace] = useState("");
  const navigate = useNavigate();
  const { decide } = useDecide();
  const { data, error } = usePreview(action, filter, { force, limit });
  const count = data?.count ?? 0;
  const isOne = filter.ids?.length === 1;
  const isReprocess = action === "reprocess";

  return (
    <OrderDialog
      title={WORDS[action].verb}
      verb={WORDS[action].verb}
      isDangerous={action === "discard"}
      isReady={count > 0}
      carryOut={(reason, form) =>
        decide(action, {
          filter,
          reason,
          force,
          limit,
          blockKey: form.has("blockKey") || undefined,
          previewId: data?.previewId ?? undefined,
          pace: Number(pace) || undefined,
        })
      }
      onDone={({ auditId }) => isReprocess && !isOne && navigate({ to: "/audit/$id", params: { id: String(auditId) } })}
      onClose={onClose}
    >
      {error ? <Failure error={error} /> : <Preview action={action} report={data} />}
      {isReprocess && !isOne && (
        <Select
          label="Pace"
          options={PACES}
          value={pace}
          onChange={({ target }) => setPace(target.value)}
          hint={pace && count > 0 && `The last one starts in about ${formatDuration((count / Number(pace)) * 1_000)}.`}
        />
      )}
      {!isOne && (
        <Input
          label="Only the oldest (optional)"
          type="number"
          min={1}
          placeholder="All"
          onChange={({ target }) => setLimit(target.valueAsNumber || undefined)}
        />
      )}
      {isReprocess && (force || Boolean(data?.skipped)) && (
        <ForceCheck
          route={filter.route}
          checked={Boolean(force)}
          onChange={({ target }) => setForce(target.checked || undefined)}
        />
      )}
      {isReprocess && filter.reason === "outcome-unknown" && (
        <Check required>I have looked in the target, and none of this work is there. If it is, it is done twice.</Check>
      )}
      {isReprocess && hasConflicts && (
        <Check required>
          I have compared each conflict with its earlier event, and it is new work. A repeat is done twice.
        </Check>
      )}
      {action === "discard" && (
        <Check name="blockKey">
          Block {isOne ? "its key" : "their keys"}: later events with the same key are dropped as duplicates.
        </Check>
      )}
    </OrderDialog>
  );
}

/**
 * A preview with other options is limited to the jobs of the first preview, so that no job that arrived since is
 * included.
 */
function usePreview(action: DecisionAction, filter: Filter, terms: { force?: boolean; limit?: number }) {
  const once = { staleTime: "static", gcTime: 0 } as const;
  const first = useQuery({
    ...once,
    queryKey: ["preview", action, filter],
    queryFn: () => preview(action, { filter }),
  });
  const hasTerms = Boolean(terms.force || terms.limit);
  const later = useQuery({
    ...once,
    queryKey: ["preview", action, filter, terms],
    queryFn: () => preview(action, { filter, ...terms, previewId: first.data?.previewId ?? undefined }),
    enabled: hasTerms && !first.isPending,
  });
  return hasTerms ? later : first;
}

function Preview({ action, report }: { action: DecisionAction; report: ApiDecisionReport | undefined }) {
  return (
    <div aria-live="polite">
      <Notice tone={report && (report.skipped > 0 || report.count === 0) ? "warning" : "info"}>
        <strong>{report ? `${countedFor(action, report.count)} will be ${WORDS[action].done}.` : "Counting…"}</strong>
        <p>{CONSEQUENCES[action]}</p>
        {report?.skippedBecause.map(({ cause, count }) => (
          <p key={cause}>
            <strong>{formatNumber(count)} will be skipped.</strong> <Text>{cause}</Text>
          </p>
        ))}
      </Notice>
    </div>
  );
}
