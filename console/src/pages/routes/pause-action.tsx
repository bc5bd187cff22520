import { post } from "../../api/client.ts";
import type { ApiRoute } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Text } from "../../components/text.tsx";
import { toast } from "../../components/toasts.tsx";
import { counted, titled } from "../../text/format.ts";

export function PauseAction({ route: { name, configured, paused, jobs } }: { route: ApiRoute }) {
  if (!configured) return null;
  const order = paused ? "resume" : "pause";
  return (
    <Action label={titled(order)} icon={paused ? "play" : "pause"} needs="operate">
      {(close) => (
        <OrderDialog
          title={`${titled(order)} ${name}`}
          verb={titled(order)}
          carryOut={(reason) =>
            post<ApiRoute & { caution?: string | null }>(`/routes/${encodeURIComponent(name)}/${order}`, {
              reason,
              seenPause: paused,
            })
          }
          onDone={({ caution, paused }) =>
            caution ? toast(<Text>{caution}</Text>, "warning") : toast(`${name} is ${paused ? "paused" : "running"}.`)
          }
          onClose={close}
        >
          <p>
            {paused
              ? `It has ${counted(jobs.queued ?? 0, "job")} queued. They start within the route's limits.`
              : "No more jobs start, and those under way finish. Events are still accepted and queued."}
          </p>
        </OrderDialog>
      )}
    </Action>
  );
}
