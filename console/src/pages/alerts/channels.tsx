import { useMutation, useQuery } from "@tanstack/react-query";
import { post } from "../../api/client.ts";
import { polled, refresh } from "../../api/queries.ts";
import type { ApiAlertChannel, ApiAlertChannels, ApiChannelTest } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { Dialog } from "../../components/dialog.tsx";
import { Card, Notice } from "../../components/layout.tsx";
import { Empty, Failure, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { formatDuration, titled } from "../../text/format.ts";

type Row = ApiAlertChannel & { isHeartbeat?: boolean };

const TONES = { unused: "plain", working: "good", failing: "bad" } as const;

const COLUMNS: Column<Row>[] = [
  {
    name: "Channel",
    kind: "main",
    cell: ({ name, type }) => (
      <div className="named">
        {name} <small>{type}</small>
      </div>
    ),
  },
  { name: "State", cell: ({ state }) => <Badge tone={TONES[state]}>{titled(state)}</Badge> },
  { name: "Error", kind: "wide", cell: ({ error }) => <Text>{error}</Text> },
  { name: "Waiting", kind: "number", cell: ({ pending }) => pending },
  { name: "Last delivered", cell: ({ lastDeliveredAt }) => <Age>{lastDeliveredAt}</Age> },
  {
    name: "Test",
    kind: "control",
    cell: ({ name, isHeartbeat }) =>
      !isHeartbeat && (
        <Action label="Test" needs="operate">
          {(close) => <TestDialog name={name} onClose={close} />}
        </Action>
      ),
  },
];

export function Channels() {
  return (
    <Card title="Channels" flush>
      <Loaded query={useQuery(polled<ApiAlertChannels>("/alerts/channels"))}>
        {(channels) => (
          <Table rows={rowsOf(channels)} columns={COLUMNS} keyOf={({ name, type }) => `${type} ${name}`}>
            <Empty icon="bell" title="No channels, so nobody is told">
              <p>
                Add a webhook, Teams or e-mail to the configuration, under <code>alerts.channels</code>.
              </p>
            </Empty>
          </Table>
        )}
      </Loaded>
    </Card>
  );
}

function rowsOf({ items, heartbeat }: ApiAlertChannels): Row[] {
  if (!heartbeat) return items;
  const type = `every ${formatDuration(heartbeat.everyMs)}`;
  return [...items, { ...heartbeat, name: "Heartbeat", type, pending: 0, isHeartbeat: true }];
}

function TestDialog({ name, onClose }: { name: string; onClose(): void }) {
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => post<ApiChannelTest>(`/alerts/channels/${encodeURIComponent(name)}/test`),
    onSuccess: () => void refresh(),
  });
  return (
    <Dialog title={`Test ${name}`} onClose={onClose}>
      <p>All who read this channel get a message that is marked as a test.</p>
      <Failure error={error ?? (data?.error ? new Error(data.error) : null)} />
      {data?.delivered && <Notice tone="good">It was delivered.</Notice>}
      <footer>
        <Button look="primary" disabled={isPending} onClick={() => mutate()}>
          Send a test
        </Button>
      </footer>
    </Dialog>
  );
}
