import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Body, bodyQuery, MAX_SHOWN_BYTES, readBody } from "../api/body.ts";
import { formatBytes } from "../text/format.ts";
import { Action } from "./action.tsx";
import { Code } from "./code.tsx";
import { OrderDialog } from "./dialog.tsx";
import { Download } from "./download.tsx";
import { Card, Notice } from "./layout.tsx";
import { Loaded } from "./states.tsx";

export function PayloadCard({ seq }: { seq: number }) {
  const path = `/events/${seq}/body`;
  const stored = useQuery(bodyQuery(path));
  const [unmasked, setUnmasked] = useState<Body>();
  const actions = stored.data && (
    <>
      {stored.data.isMasked && !unmasked && (
        <Action label="Unmask" icon="eye" needs="admin">
          {(close) => (
            <OrderDialog
              title="Show the masked fields"
              verb="Show"
              carryOut={(reason) => readBody(path, reason)}
              onDone={setUnmasked}
              onClose={close}
            >
              <p>They are shown until you leave this page.</p>
            </OrderDialog>
          )}
        </Action>
      )}
      <Download path={path} fileName={`event-${seq}.${stored.data.isJson ? "json" : "bin"}`}>
        Download
      </Download>
    </>
  );
  return (
    <Card title="Payload" actions={actions}>
      <Loaded query={stored}>{(body) => <BodyText {...(unmasked ?? body)} />}</Loaded>
    </Card>
  );
}

function BodyText({ text, isJson, isCut }: Body) {
  if (!text) return <p className="muted">{text === null ? "It is not UTF-8 text. Download it." : "It is empty."}</p>;
  return (
    <>
      {isCut && (
        <Notice tone="info">These are the first {formatBytes(MAX_SHOWN_BYTES)}. Download it for the rest.</Notice>
      )}
      <Code isJson={isJson}>{text}</Code>
    </>
  );
}
