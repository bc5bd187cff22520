import { useQuery } from "@tanstack/react-query";
import { structuredPatch } from "diff";
import { memo, useDeferredValue, useMemo, useState } from "react";
import { bodyQuery, MAX_SHOWN_BYTES } from "../../api/body.ts";
import { Dialog, OrderDialog } from "../../components/dialog.tsx";
import { Download } from "../../components/download.tsx";
import { CodeInput, Input } from "../../components/fields.tsx";
import { Notice } from "../../components/layout.tsx";
import { Loaded } from "../../components/states.tsx";
import { Text } from "../../components/text.tsx";
import { formatBytes } from "../../text/format.ts";
import { compact, indent, jsonError } from "../../text/json.ts";
import { visibleLines } from "../../text/visible.ts";
import { type DeadLetter, ForceCheck, useDecide } from "./decisions.tsx";

const WORDS = { title: "Correct the payload", verb: "Reprocess with this correction" };

interface CorrectionProps {
  job: DeadLetter;
  onClose(): void;
}

export function CorrectionDialog(props: CorrectionProps) {
  const query = useQuery(bodyQuery(`/jobs/${props.job.id}/body`));
  const { data } = query;
  if (!data) {
    return (
      <Dialog title={WORDS.title} wide onClose={props.onClose}>
        <Loaded query={query}>{() => null}</Loaded>
      </Dialog>
    );
  }
  if (data.text === null || data.isCut) return <FromFile {...props} />;
  return <InEditor {...props} stored={data.text} isMasked={data.isMasked} />;
}

function useCorrect({ id }: DeadLetter) {
  const { decideOne } = useDecide();
  return (reason: string, form: FormData, correction: { body: string } | { bodyBase64: string }) =>
    decideOne("reprocess", { filter: { ids: [id] }, reason, force: form.has("force"), ...correction });
}

function InEditor({ job, onClose, stored, isMasked }: CorrectionProps & { stored: string; isMasked: boolean }) {
  const original = useMemo(() => toEditable(stored), [stored]);
  const [text, setText] = useState(original.text);
  const compared = useDeferredValue(text);
  const correct = useCorrect(job);
  const fault = original.isJson ? jsonError(text) : undefined;
  return (
    <OrderDialog
      {...WORDS}
      wide
      isReady={!fault && text !== original.text}
      carryOut={(reason, form) => correct(reason, form, { body: original.restore(text) })}
      onClose={onClose}
    >
      <div className="halves">
        <CodeInput
          label="Payload"
          hint={`The stored event stays as it was.${isMasked ? " A masked value that you leave keeps its real one." : ""}`}
          rows={16}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Diff before={original.text} after={compared} />
      </div>
      {fault && (
        <Notice tone="warning">
          This is not JSON yet. <Text>{fault}</Text>
        </Notice>
      )}
      <ForceCheck route={job.route} />
    </OrderDialog>
  );
}

function FromFile({ job, onClose }: CorrectionProps) {
  const correct = useCorrect(job);
  return (
    <OrderDialog
      {...WORDS}
      carryOut={async (reason, form) => correct(reason, form, { bodyBase64: await toBase64(form.get("file") as File) })}
      onClose={onClose}
    >
      <p>Only text of up to {formatBytes(MAX_SHOWN_BYTES)} can be edited here. Correct this one in a file.</p>
      <div className="row">
        <Download path={`/jobs/${job.id}/body`} fileName={`job-${job.id}.bin`}>
          Download the payload
        </Download>
      </div>
      <Input label="Corrected file" name="file" type="file" required />
      <ForceCheck route={job.route} />
    </OrderDialog>
  );
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file cannot be read. Choose it again."));
    reader.readAsDataURL(file);
  });
}

/** Past this many changed lines, comparing would slow typing, and nobody would read the result. */
const MAX_CHANGES = 400;

const Diff = memo(function Diff({ before, after }: { before: string; after: string }) {
  const options = { context: 3, maxEditLength: MAX_CHANGES };
  const hunks = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", options)?.hunks;
  return (
    <figure className="field">
      <figcaption>Changes</figcaption>
      <div className="code diff">
        {!hunks && <span className="muted">More than {MAX_CHANGES} lines differ.</span>}
        {hunks?.length === 0 && <span className="muted">Nothing is changed yet.</span>}
        {hunks?.map(({ oldStart, lines }) => (
          <div key={oldStart}>
            <small>From line {oldStart}</small>
            {lines.map((line, place) => {
              const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
              return <Line key={place}>{visibleLines(line)}</Line>;
            })}
          </div>
        ))}
      </div>
    </figure>
  );
});

export interface Editable {
  text: string;
  isJson: boolean;
  /** Gives an edited text the form of the stored one, so that only what was corrected differs. */
  restore(edited: string): string;
}

/** A text box drops CRs and hides a BOM, and JSON on one line is hard to edit. */
export function toEditable(stored: string): Editable {
  const [, before = "", content = ""] = /^(\uFEFF?)(.*)$/s.exec(stored) ?? [];
  const isJson = jsonError(content) === undefined;
  const trimmed = content.trimEnd();
  if (isJson && !trimmed.includes("\n")) {
    const after = content.slice(trimmed.length);
    return { text: indent(content), isJson, restore: (edited) => before + compact(edited) + after };
  }
  const lineEnd = content.includes("\r\n") ? "\r\n" : "\n";
  return {
    text: content.replace(/\r\n?/g, "\n"),
    isJson,
    restore: (edited) => before + edited.replaceAll("\n", lineEnd),
  };
}
