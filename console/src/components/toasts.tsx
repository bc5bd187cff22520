import { type ReactNode, useSyncExternalStore } from "react";
import { IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";

const SHOWN_MS = 10_000;

let current: { message: ReactNode; tone: "good" | "warning" } | null = null;
let timer: number | undefined;
const listeners = new Set<() => void>();

/**
 * Shows a toast that confirms a change, even after the component that made the change has gone. A warning stays until
 * it is dismissed.
 */
export function toast(message: ReactNode, tone: "good" | "warning" = "good"): void {
  current = message ? { message, tone } : null;
  clearTimeout(timer);
  if (message && tone === "good") timer = window.setTimeout(() => toast(null), SHOWN_MS);
  for (const notify of listeners) notify();
}

export function Toasts() {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className="toast" data-tone={shown.tone}>
          <Icon name={shown.tone} />
          <span>{shown.message}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => toast(null)} />
        </div>
      )}
    </div>
  );
}

function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  return () => listeners.delete(notify);
}
