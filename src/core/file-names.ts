import { posix } from "node:path";

/** The prefix of the temporary names that Onceflow gives to files. */
export const OWN_PREFIX = ".onceflow-";

/** In characters, so that the whole name has under 255 bytes in any script. */
const LONGEST_STEM = 44;
const LONGEST_EXTENSION = 12;

/** Another path for a file whose name is taken: in the same folder, with the same extension, and unique to `token`. */
export function nameBeside(path: string, token: string): string {
  const { dir, name, ext } = posix.parse(path);
  const cut = (text: string, length: number) => [...text].slice(0, length).join("");
  const [stem, extension] = ext.length > LONGEST_EXTENSION ? [name + ext, ""] : [name, ext];
  return posix.join(dir, `${cut(stem, LONGEST_STEM)} (${token.slice(-12)})${extension}`);
}
