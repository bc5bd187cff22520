import { get } from "../../api/client.ts";
import type { ApiTrace, Masked } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { OrderDialog } from "../../components/dialog.tsx";

export const MASKED: Masked = "(masked)";

type Routes = ApiTrace["routes"];
type Step = Routes[number]["steps"][number];

const stepsOf = (routes: Routes) => routes.flatMap(({ steps }) => steps);
const isMasked = ({ attempt }: Step) => attempt?.excerpt === MASKED;

/** Each unmasking is audited, so a trace that goes on refreshing keeps the replies that were read once. */
export function withReplies(routes: Routes, unmasked: ApiTrace | undefined): Routes {
  const known = stepsOf(unmasked?.routes ?? []);
  const revealed = (step: Step) =>
    known.find(({ jobId, attempt }) => jobId === step.jobId && attempt?.number === step.attempt?.number) ?? step;
  return routes.map((route) => ({
    ...route,
    steps: route.steps.map((step) => (isMasked(step) ? revealed(step) : step)),
  }));
}

export function UnmaskReplies({ seq, routes, onDone }: { seq: number; routes: Routes; onDone(trace: ApiTrace): void }) {
  if (!stepsOf(routes).some(isMasked)) return null;
  return (
    <Action label="Unmask replies" icon="eye" needs="admin">
      {(close) => (
        <OrderDialog
          title="Show the targets' replies"
          verb="Show"
          carryOut={(unmask) => get<ApiTrace>(`/events/${seq}/trace`, { unmask })}
          onDone={onDone}
          onClose={close}
        >
          <p>They are shown until you leave this page.</p>
        </OrderDialog>
      )}
    </Action>
  );
}
