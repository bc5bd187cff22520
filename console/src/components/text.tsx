import { useState, useSyncExternalStore } from "react";
import { formatAge, formatTime } from "../text/format.ts";
import { visible } from "../text/visible.ts";
import { IconButton } from "./button.tsx";

const AGE_STEP_MS = 5_000;

const None = () => <span className="faint">—</span>;

/** Shows text that a sender, a target or a person wrote, with invisible characters spelt out. */
export function Text({ children, mono }: { children: string | null | undefined; mono?: boolean }) {
  return children ? <bdi className={mono ? "mono" : undefined}>{visible(children)}</bdi> : <None />;
}

/** An id with a button that copies it. */
export function Copyable({ children, what }: { children: string | null; what: string }) {
  const [isCopied, setCopied] = useState(false);
  if (!children) return <None />;
  const copy = () => navigator.clipboard.writeText(children).then(() => setCopied(true), console.warn);
  return (
    <span className="copyable">
      <Text mono>{children}</Text>
      {/* Over plain HTTP, browsers have no clipboard. */}
      {window.isSecureContext && (
        <IconButton
          icon={isCopied ? "check" : "copy"}
          label={isCopied ? "Copied" : `Copy the ${what}`}
          onClick={copy}
          onBlur={() => setCopied(false)}
        />
      )}
    </span>
  );
}

export function Time({ children }: { children: string | null }) {
  if (!children) return <None />;
  return (
    <time dateTime={children} title={formatTime(children, "full")}>
      {formatTime(children, "second")}
    </time>
  );
}

export function Age({ prefix, children }: { prefix?: string; children: string | null }) {
  useSyncExternalStore(everyStep, () => Math.floor(Date.now() / AGE_STEP_MS));
  if (!children) return <None />;
  return (
    <time dateTime={children} title={formatTime(children, "full")}>
      {prefix}
      {formatAge(Date.now() - Date.parse(children))}
    </time>
  );
}

function everyStep(notify: () => void): () => void {
  const timer = setInterval(notify, AGE_STEP_MS);
  return () => clearInterval(timer);
}
