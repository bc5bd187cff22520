import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { isLastAdmin } from "../../../../src/core/token.ts";
import { post } from "../../api/client.ts";
import { polled } from "../../api/queries.ts";
import type { ApiToken, ApiPage as List } from "../../api/types.ts";
import { Action, Lacking } from "../../components/action.tsx";
import { Badge } from "../../components/badge.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Check } from "../../components/fields.tsx";
import { Notice, Page } from "../../components/layout.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Copyable, Time } from "../../components/text.tsx";
import { toast } from "../../components/toasts.tsx";
import { useUser } from "../../shell/user.ts";
import { type NewToken, NewTokenDialog } from "./new-token-dialog.tsx";

const tokensQuery = polled<List<ApiToken>>("/tokens");

const COLUMNS: Column<ApiToken>[] = [
  { name: "Name", kind: "main", cell: ({ name }) => name },
  {
    name: "State",
    cell: ({ revokedAt }) => (revokedAt ? <Badge tone="plain">Revoked</Badge> : <Badge tone="good">Active</Badge>),
  },
  { name: "Scopes", kind: "wide", cell: ({ scopes }) => scopes.join(", ") },
  { name: "Made", cell: ({ createdAt }) => <Time>{createdAt}</Time> },
  { name: "Revoked", cell: ({ revokedAt }) => <Time>{revokedAt}</Time> },
  { name: "Revoke", kind: "control", cell: ({ name, revokedAt }) => !revokedAt && <Revoke name={name} /> },
];

export function TokensPage() {
  const isAdmin = useUser().scopes.includes("admin");
  const tokens = useQuery({ ...tokensQuery, enabled: isAdmin });
  const [made, setMade] = useState<NewToken>();
  return (
    <Page
      title="Tokens"
      lead="Give each person and each flow its own, so that the audit log can name them."
      actions={
        <Action label="New token" icon="plus" look="primary" needs="admin">
          {(close) => <NewTokenDialog onDone={setMade} onClose={close} />}
        </Action>
      }
    >
      {made && (
        <Notice tone="good">
          <strong>Copy the token {made.name} now. It is not shown again.</strong>
          <Copyable what="token">{made.token}</Copyable>
        </Notice>
      )}
      <div className="card">
        {isAdmin ? (
          <PagedTable query={tokens} columns={COLUMNS} keyOf={({ name }) => name} />
        ) : (
          <Empty icon="lock" title="You may not see this">
            <Lacking scope="admin" />
          </Empty>
        )}
      </div>
    </Page>
  );
}

function Revoke({ name }: { name: string }) {
  const isLast = isLastAdmin(name, useQuery(tokensQuery).data?.items ?? []);
  return (
    <Action label="Revoke" needs="admin">
      {(close) => (
        <OrderDialog
          title={`Revoke ${name}`}
          verb="Revoke"
          isDangerous
          carryOut={(reason, form) =>
            post(`/tokens/${encodeURIComponent(name)}/revoke`, { reason, force: form.has("force") })
          }
          onDone={() => toast(`The token ${name} is revoked.`)}
          onClose={close}
        >
          <p>Whoever uses it is refused from their next request on. This cannot be undone.</p>
          {isLast && (
            <Check name="force" required>
              This is the last admin token. I know that only a restart with a new ONCEFLOW_ADMIN_TOKEN, or an admin who
              signs in as a person, can make another.
            </Check>
          )}
        </OrderDialog>
      )}
    </Action>
  );
}
