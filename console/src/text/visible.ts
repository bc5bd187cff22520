/** Controls, and the characters that have no width or turn the text around them. Joiners are part of some scripts. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF]/gu;

const spellOut = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Spells out what would otherwise be invisible, or would make one id pass for another. */
export function visible(text: string): string {
  return text.replace(UNSEEN, spellOut);
}

/** As `visible`, but keeps line breaks and tabs. */
export function visibleLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSEEN, (found) => ("\n\t".includes(found) ? found : spellOut(found)));
}
