import { useState } from "react";
import { post } from "../../api/client.ts";
import type { ApiEffect } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Choice, CodeInput } from "../../components/fields.tsx";
import { Notice } from "../../components/layout.tsx";
import { toast } from "../../components/toasts.tsx";
import { jsonError } from "../../text/json.ts";

const FINDINGS = [
  { value: "done", label: "It took place", hint: "Every later run is told that it is done." },
  { value: "failed", label: "It did not take place", hint: "The key is freed, and the next run goes ahead." },
] as const;

export function SettleAction({ effect }: { effect: ApiEffect }) {
  return (
    <Action label="Settle" icon="check" look="primary" needs="operate">
      {(close) => <SettleDialog effect={effect} onClose={close} />}
    </Action>
  );
}

function SettleDialog({ effect, onClose }: { effect: ApiEffect; onClose(): void }) {
  // With the owner and the expiry in the request, the API leaves alone a claim that was extended or retaken while the
  // operator looked.
  const { scope, key, owner, expiresAt } = effect;
  const [status, setStatus] = useState<"done" | "failed">();

  async function settle(reason: string, form: FormData) {
    const result = String(form.get("result") ?? "").trim() || "null";
    const fault = jsonError(result);
    if (fault) throw new Error(`The result is not JSON. ${fault}`);
    // Joined as text, so that the result's numbers keep their digits.
    return post(
      "/ledger/settle",
      `{"result":${result},${JSON.stringify({ scope, key, owner, expiresAt, status, reason }).slice(1)}`,
    );
  }

  return (
    <OrderDialog
      title="Settle the effect"
      verb="Settle"
      isReady={status !== undefined}
      carryOut={settle}
      onDone={() => toast("The effect is settled.")}
      onClose={onClose}
    >
      {effect.status === "in-progress" && (
        <Notice tone="warning">Its claim has not run out. Be sure that its run is no longer going.</Notice>
      )}
      <Choice label="What did you find in the target?" options={FINDINGS} onChoose={setStatus} />
      {status === "done" && <CodeInput name="result" label="Result (optional)" hint="JSON, for later runs." rows={3} />}
    </OrderDialog>
  );
}
