export const GUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

const WHOLE_GUID = new RegExp(`^\\{?(${GUID.source})\\}?$`, "i");

/** Whether the text is a GUID and nothing more, not even braces. */
export function isBareGuid(text: string): boolean {
  return readGuid(text) === text.toLowerCase();
}

/** In lower case and without braces; undefined for any other text. */
export function readGuid(text: string): string | undefined {
  return WHOLE_GUID.exec(text)?.[1]?.toLowerCase();
}

/**
 * Normalises an id that systems spell in different ways, such as a GUID or an e-mail address, so that ids can be
 * compared.
 */
export function foldId(id: string): string {
  return readGuid(id) ?? id.toLowerCase();
}
