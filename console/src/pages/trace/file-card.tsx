import { useQuery } from "@tanstack/react-query";
import { bodyQuery } from "../../api/body.ts";
import { download } from "../../api/client.ts";
import type { ApiTrace } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Download } from "../../components/download.tsx";
import { Card, Facts, Notice } from "../../components/layout.tsx";
import { Copyable, Text } from "../../components/text.tsx";
import { formatBytes } from "../../text/format.ts";

export function FileCard({ seq, file }: { seq: number; file: NonNullable<ApiTrace["file"]> }) {
  const { path, name, contentType, snapshot } = file;
  return (
    <Card title="File" actions={snapshot && <FileDownload seq={seq} name={name} />}>
      <Facts>
        {{
          Path: <Text>{path}</Text>,
          Type: <Text>{contentType}</Text>,
          Size: snapshot && formatBytes(snapshot.size),
          "SHA-256": snapshot && <Copyable what="hash">{snapshot.hash}</Copyable>,
        }}
      </Facts>
      {!snapshot && <Notice tone="plain">It was not copied, so it cannot be delivered.</Notice>}
    </Card>
  );
}

function FileDownload({ seq, name }: { seq: number; name: string }) {
  const path = `/events/${seq}/file`;
  if (!useQuery(bodyQuery(`/events/${seq}/body`)).data?.isMasked) {
    return (
      <Download path={path} fileName={name}>
        Download
      </Download>
    );
  }
  return (
    <Action label="Download" icon="download" needs="admin">
      {(close) => (
        <OrderDialog
          title="Download the file"
          verb="Download"
          carryOut={(unmask) => download(path, { unmask }, name)}
          onClose={close}
        >
          <p>This source has masked fields, and a file cannot be masked.</p>
        </OrderDialog>
      )}
    </Action>
  );
}
