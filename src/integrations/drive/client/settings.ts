import { z } from "zod";
import { originPattern } from "../../../clients/http/origins.ts";
import { oneOrMore } from "../../../core/settings.ts";

const SITE = /^https:\/\/[^/?#@]+(?:\/(?:sites|teams|personal)\/[^?#]+|\/)?$/i;
const PAGE = /\.aspx$|\/_layouts\b|\/Shared(?: |%20)Documents(?:\/|$)/i;

const text = z.string().trim().min(1).max(400);

const site = text
  .refine(
    (url) => SITE.test(url) && !PAGE.test(url) && URL.canParse(url),
    "This is not a site's address. Write it without a library or a page, as in https://contoso.sharepoint.com/sites/ops.",
  )
  .transform((url) => url.replace(/\/+$/, ""));

const user = text.regex(/^(?:[^\s/@]+@[^\s/@]+|[\da-f-]{36})$/i, "This is not a user. Write a sign-in name or an id.");
const driveId = text.regex(/^[\w!-]+$/, "This is not a drive's id. Write it as Graph gives it, as in b!xK3fQ9.");

/** A folder as people write it. It is read with forward slashes between its names and none around them. */
export const driveFolder = z
  .string()
  .max(400)
  .transform((path) =>
    namesOf(
      path
        .trim()
        .replaceAll("\\", "/")
        .replace(/^\.(?:\/|$)/, ""),
    ),
  )
  .refine(
    (names) => names.every((name) => !/["*:<>?|\p{Cc}\p{Cs}]|^\.\.?$/u.test(name)),
    "This is not a folder of a drive. Write its path from the top of the library, as in Scans/New.",
  )
  .transform((names) => names.join("/"));

export function namesOf(path: string): string[] {
  return path.split("/").filter((name) => name !== "");
}

/** A drive's names are the same in any letter case. */
export function isSameName(one: string, other: string): boolean {
  return one.normalize().toLowerCase() === other.normalize().toLowerCase();
}

/** The keys of everything that uses a drive. Add `checkDriveName` to their object. */
export const driveKeys = {
  site: site.optional().describe("A SharePoint site, such as https://contoso.sharepoint.com/sites/ops."),
  library: text.optional().describe("One of the site's document libraries, by name. Without it, the default one."),
  user: user.optional().describe("In place of a site: whose OneDrive it is, such as ada@contoso.com."),
  driveId: driveId.optional().describe("In place of a site or a user: the drive's id in Microsoft Graph."),
  folder: driveFolder.prefault("").describe("A folder in the drive, such as Scans/New."),
  allowOrigins: oneOrMore(originPattern)
    .prefault("https://*.sharepoint.com")
    .describe("Where Microsoft Graph may send a download. A host may start with *."),
};

export type DriveName = Pick<z.output<z.ZodObject<typeof driveKeys>>, "site" | "library" | "user" | "driveId">;

export function checkDriveName({ site, library, user, driveId }: DriveName, context: z.RefinementCtx): void {
  if ([site, user, driveId].filter((name) => name !== undefined).length !== 1) {
    context.addIssue("This does not name one drive. Set exactly one of site, user and driveId.");
  } else if (library !== undefined && site === undefined) {
    context.addIssue({
      code: "custom",
      path: ["library"],
      message: "Only a site has libraries. Remove it, or set site.",
    });
  }
}
