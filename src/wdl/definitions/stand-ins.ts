// Where an ARM template leaves a value to its deployment, the definition has readable text in its place.
// A rule must take such text as unknown: it is no secret, no label and no name.

const PLACEHOLDER = /\[[a-z][\w.]*\(.{0,200}\]/i;

/** As in `[parameters(siteUrl)]`. It has no quote and no `@`, so it can lie in the string of an expression. */
export function placeholderFor(source: string): string {
  const plain = source.replace(/['@]/g, "").replace(/\s+/g, " ").replaceAll(" (", "(").trim();
  return `[${plain.length > 160 ? `${plain.slice(0, 160)}…` : plain}]`;
}

export function hasPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}
