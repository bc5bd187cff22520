import { z } from "zod";
import { privateOrigin } from "../../../clients/entra/settings.ts";
import { changeKeys } from "../../shared/changes/settings.ts";
import { graphKeys } from "../../shared/graph/settings.ts";
import { noticeKeys } from "../../shared/subscriptions/subscribed.ts";

const EXAMPLE = "https://contoso.sharepoint.com/sites/ops";
/** What follows the site in an address that was copied from the browser. */
const WITHIN_SITE =
  /^\/:\w:\/|\.aspx$|(?<!^\/sites|^\/teams)\/(Lists|SitePages|_layouts|_api|Shared%20Documents)(\/|$)/i;

const site = z.string().transform((text, context) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password || !privateOrigin(EXAMPLE).safeParse(url.origin).success) {
    context.addIssue(`This is not the https address of a site. Write one such as ${EXAMPLE}.`);
    return z.NEVER;
  }
  if (WITHIN_SITE.test(url.pathname)) {
    context.addIssue(`This is the address of a page or a list. Write only the site's part, as in ${EXAMPLE}.`);
    return z.NEVER;
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
});

export const listSettings = z
  .strictObject({
    type: z.literal("sharepoint-list").describe("Makes an event of each change to the items of a SharePoint list."),
    site: site.describe("The site's address."),
    list: z.string().trim().min(1, "This is empty. Write the list's title or id.").describe("The list's title or id."),
    api: z
      .enum(["graph", "sharepoint"])
      .default("graph")
      .describe("Microsoft Graph, or SharePoint's own REST API, which takes a certificate."),
    ...graphKeys,
    auth: graphKeys.auth.describe("The app registration. With api: sharepoint, its audience is the site's origin."),
    ...noticeKeys,
    ...changeKeys({ every: "5m", start: "now", deletes: true }),
  })
  .refine(({ api, auth }) => api === "graph" || typeof auth.credential !== "string", {
    path: ["auth", "secret"],
    error: "SharePoint's own API refuses an app that signs in with a secret. Set certificate, or use api: graph.",
  });

export type ListSettings = z.output<typeof listSettings>;
