import { z } from "zod";
import { accountSettings } from "./account.ts";

const LONGEST_NAME = 1_024;

/** Whether a URL can name this blob. One with `..` in its name would stand for another. */
export function isAddressable(name: string): boolean {
  return name.length <= LONGEST_NAME && !/(?:^|\/)\.{0,2}(?:\/|$)|[\\\p{Cc}\p{Cs}]/u.test(name);
}

/** A folder of a container as people write it. It is read with a final slash, and the top as empty. */
export const blobFolder = z
  .string()
  .trim()
  .transform((path) => path.replace(/^\.?\/|\/$/g, ""))
  .refine(
    (path) => path === "" || isAddressable(path),
    "This is not a folder of a container. Write it as in scans/new.",
  )
  .transform((path) => path && `${path}/`);

/** The settings of everything that uses a container. */
export const containerKeys = {
  account: accountSettings.describe("The storage account, and the credential for it."),
  container: z
    .string()
    .regex(
      /^(?:(?=.{3,63}$)[a-z\d]+(?:-[a-z\d]+)*|\$web)$/,
      "This is not a container's name. Write 3 to 63 small letters, digits and hyphens, and put a folder in prefix.",
    )
    .describe("The container. It must exist."),
  prefix: blobFolder.prefault("").describe("A folder in the container, such as scans/new."),
};

export type ContainerSettings = z.output<z.ZodObject<typeof containerKeys>>;
