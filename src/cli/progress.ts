import { printNote } from "./output.ts";

const QUIET_MS = 2_000;

export type Progress = (text: string) => void;

/** A line every two seconds, so a short run shows none. It needs no timer, which busy work would hold up. */
export function showProgress(): Progress {
  let shownAt = performance.now();
  return (text) => {
    if (performance.now() - shownAt < QUIET_MS) return;
    shownAt = performance.now();
    printNote(text);
  };
}
