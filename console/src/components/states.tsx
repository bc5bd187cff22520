import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "../api/client.ts";
import { useStaleness } from "../api/queries.ts";
import { Button } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { Notice } from "./layout.tsx";
import { Text } from "./text.tsx";

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error | null }) {
  return (
    error && (
      <Notice tone="bad">
        <Text>{error.message}</Text>
      </Notice>
    )
  );
}

/** Shows a query's answer, or why there is none. An old answer stays, and is marked, while a new one cannot be had. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  const { data, error, refetch } = query;
  if (data !== undefined) {
    return (
      <>
        {error && <OutOfDate error={error} />}
        {children(data)}
      </>
    );
  }
  if (!error) return <div className="skeleton" role="status" aria-label="Loading" />;

  const status = error instanceof ApiError ? error.status : 0;
  const refusal = REFUSALS[status];
  return (
    <Empty icon={refusal?.icon ?? "warning"} title={refusal?.title ?? "This could not be loaded"}>
      <p role="alert">
        <Text>{error.message}</Text>
      </p>
      {!refusal && (
        <Button icon="again" onClick={() => refetch()}>
          Try again
        </Button>
      )}
    </Empty>
  );
}

/** If the whole page is out of date, the shell says so once, and no single query is marked. */
function OutOfDate({ error }: { error: Error }) {
  if (useStaleness().isStale) return null;
  return (
    <Notice tone="warning">
      This may be out of date. <Text>{error.message}</Text>
    </Notice>
  );
}

/** A retry would not change an answer with one of these statuses. */
const REFUSALS: Record<number, { icon: IconName; title: string }> = {
  400: { icon: "warning", title: "This address is not valid" },
  403: { icon: "lock", title: "You may not see this" },
  404: { icon: "search", title: "Not found" },
  410: { icon: "bin", title: "No longer stored" },
};
