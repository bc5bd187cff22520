import { distance } from "fastest-levenshtein";

/** The known word that `word` was most likely meant to be, whatever its letter case and separators. */
export function nearSpelling(word: string, known: readonly string[]): string | undefined {
  const [nearest] = known
    .map((candidate) => ({ candidate, slips: distance(bare(word), bare(candidate)) }))
    .filter(({ candidate, slips }) => slips <= Math.ceil(candidate.length / 3))
    .sort((a, b) => a.slips - b.slips);
  return nearest?.candidate;
}

/** A fix for a word that is not among the known ones. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return "Add it to the configuration.";
  const near = nearSpelling(word, known);
  return near ? `Did you mean "${near}"?` : `Use one of these: ${known.join(", ")}.`;
}

function bare(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}
