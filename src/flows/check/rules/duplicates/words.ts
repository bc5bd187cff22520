const MAX_NAMED = 3;

export const CLAIM_FIRST =
  'Put Onceflow\'s "Claim an effect" first, with a key from the event, and go on only if its Status is claimed.';

/** The sentence that ends a finding which stands for several. Empty if there are no others. */
export function andOthers(others: { name: string }[]): string {
  if (others.length === 0) return "";
  const names = others.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`);
  const rest = others.length > MAX_NAMED ? ` and ${others.length - MAX_NAMED} more` : "";
  return ` The same holds for ${names.join(", ")}${rest}.`;
}
