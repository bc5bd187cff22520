import type { Operation } from "../../../wdl/definitions/model.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import { authOf } from "../../dataverse/client/settings.ts";
import { messageOf, urlOf } from "../../flow/live/http/request.ts";
import { tenantAllowance } from "../../shared/graph/client.ts";
import { connector } from "../../shared/live/connector.ts";
import { CALL_TIMEOUT_MS, type Errand } from "../../shared/live/errand.ts";
import { sharePointAt } from "../client/client.ts";
import { createFile, getContent, getMetadata, pathInIdentifier } from "./files.ts";
import { deleteItem, getItem, getItems, patchItem, postItem } from "./items.ts";
import { Site, type Tenant } from "./site.ts";

const VERBOSE = "application/json;odata=verbose";

const atSite = (perform: (site: Site) => Promise<Reply>) => (tenant: Tenant, errand: Errand) =>
  perform(new Site(tenant, errand));

export const sharePoint = connector({
  type: "sharepoint",
  link(settings, { clock, signal, allowances }): Tenant {
    const allowance = allowances.of(tenantAllowance(settings.auth.tenant), settings.calls);
    const options = { auth: authOf(settings), allowance, clock, signal, timeoutMs: CALL_TIMEOUT_MS };
    return { origin: settings.url, rest: sharePointAt(settings.url, options) };
  },
  operations: {
    GetItems: atSite(getItems),
    GetItem: atSite(getItem),
    PostItem: atSite(postItem),
    PatchItem: atSite(patchItem),
    DeleteItem: atSite(deleteItem),
    GetFileItems: atSite(getItems),
    GetFileItem: atSite(getItem),
    PatchFileItem: atSite(patchItem),
    GetFileContent: atSite((site) => getContent(site, pathInIdentifier(site.parameters.text("id")))),
    GetFileContentByPath: atSite((site) => getContent(site, site.parameters.text("path"))),
    GetFileMetadata: atSite((site) => getMetadata(site, pathInIdentifier(site.parameters.text("id")))),
    GetFileMetadataByPath: atSite((site) => getMetadata(site, site.parameters.text("path"))),
    CreateFile: atSite(createFile),
    HttpRequest: atSite(passThrough),
  },
  objection({ id, parameters: { folderPath, viewScopeOption = "RecursiveAll" } }: Operation) {
    const isNarrowed = /Items$/i.test(id) && (folderPath || viewScopeOption !== "RecursiveAll");
    return isNarrowed ? "Onceflow cannot limit a list's items to one folder." : undefined;
  },
});

function passThrough(site: Site): Promise<Reply> {
  const { parameters } = site;
  const uri = parameters.text("parameters/uri").trim();
  const url = site.own(urlOf(/^https?:\/\//i.test(uri) ? uri : `${site.url}/${uri.replace(/^\/+/, "")}`));
  const body = parameters.value("parameters/body");
  // The designer keeps a body of JSON as a text.
  const isTyped = typeof body === "string" && body.includes("__metadata");
  const usual = { accept: VERBOSE, "content-type": isTyped ? VERBOSE : "application/json" };
  const headers = { ...usual, ...parameters.object("parameters/headers") };
  return site.send({ url, ...messageOf(parameters.optional("parameters/method") ?? "GET", headers, body) });
}
