import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { polled } from "../../api/queries.ts";
import type { ApiJobDetail, DecisionAction } from "../../api/types.ts";
import { OrderDialog } from "../../components/dialog.tsx";
import { Choice } from "../../components/fields.tsx";
import { Facts } from "../../components/layout.tsx";
import { Loaded } from "../../components/states.tsx";
import { Copyable, Text, Time } from "../../components/text.tsx";
import { type DeadLetter, ForceCheck, useDecide, WORDS } from "./decisions.tsx";

const FINDINGS = [
  { value: "confirm", label: "The work is there", hint: "It counts as completed. Nothing is sent." },
  { value: "reprocess", label: "The work is not there", hint: "It is sent again. Be sure that no run is still going." },
  { value: "discard", label: "It no longer matters", hint: "It is given up. Nothing is sent, and its key stays held." },
] as const;

/** The dialog for a job in doubt: the one decision that can make work happen twice. No answer is chosen in advance. */
export function UnknownOutcomeDialog({ job: { id, route }, onClose }: { job: DeadLetter; onClose(): void }) {
  const job = useQuery(polled<ApiJobDetail>(`/jobs/${id}`));
  const [action, setAction] = useState<DecisionAction>();
  const { decideOne } = useDecide();
  const filter = { ids: [id], reason: "outcome-unknown" };
  return (
    <OrderDialog
      title="Did it take effect?"
      verb={action ? WORDS[action].verb : "Decide"}
      isReady={action !== undefined}
      isDangerous={action === "discard"}
      carryOut={async (reason, form) =>
        action && decideOne(action, { filter, reason, force: form.has("force") || undefined })
      }
      onClose={onClose}
    >
      <p>The call went out, and no answer says how it ended. Onceflow does not send it again on a guess.</p>
      <h3>1. Look for it in the target, or in the flow's run history</h3>
      <Loaded query={job}>
        {({ history, subject, key, runId, correlationId, idempotencyKey, detail }) => (
          <Facts>
            {{
              Sent: <Time>{history.at(-1)?.startedAt ?? null}</Time>,
              "What happened": <Text>{detail}</Text>,
              "Entity id": subject && <Copyable what="entity id">{subject}</Copyable>,
              Key: key && <Copyable what="key">{key}</Copyable>,
              "Flow run": runId && <Copyable what="run id">{runId}</Copyable>,
              "Correlation id": <Copyable what="correlation id">{correlationId}</Copyable>,
              "Idempotency-Key": <Copyable what="idempotency key">{idempotencyKey}</Copyable>,
            }}
          </Facts>
        )}
      </Loaded>
      <Choice label="2. Say what you found" options={FINDINGS} onChoose={setAction} />
      {action === "reprocess" && <ForceCheck route={route} />}
    </OrderDialog>
  );
}
