import { posix } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { unreadable } from "../../../clients/rest/replies.ts";
import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { GRAPH, type GraphClient } from "../../shared/graph/client.ts";
import { Drive, READING } from "./drive.ts";
import { type DriveName, isSameName } from "./settings.ts";

const MOST_NAMED = 20;
const NO_SITE = "Check that site is the site's own address, without a library or a page.";
const NO_USER = "Check that user is the sign-in name, and that this user has opened OneDrive once.";

/** Rejects with a problem that says which setting or permission to look at. */
export async function findDrive(graph: GraphClient, { site, library, user, driveId = "" }: DriveName): Promise<Drive> {
  const idAt = async (path: string, ifMissing: string) =>
    idOf(await graph.get(`${path}?$select=id`, { fixes: { ...READING, 400: ifMissing, 404: ifMissing } }));

  if (user) return new Drive(graph, await idAt(`/users/${encodeURIComponent(user)}/drive`, NO_USER));
  if (!site) return new Drive(graph, await idAt(`/drives/${encodeURIComponent(driveId)}`, "Check driveId."));

  const { hostname, pathname } = new URL(site);
  const siteId = await idAt(`/sites/${hostname}${pathname === "/" ? "" : `:${pathname}`}`, NO_SITE);
  const path = `/sites/${encodeURIComponent(siteId)}`;
  return new Drive(graph, await (library ? libraryId(graph, path, library) : idAt(`${path}/drive`, "Set library.")));
}

/** A library has a title, and keeps its first name in its address: "Documents" is at "Shared Documents". */
async function libraryId(graph: GraphClient, sitePath: string, name: string): Promise<string> {
  const all: JsonObject[] = [];
  const read = (link: string) => graph.get(link, { fixes: READING });
  for await (const { rows } of graph.pages(`${sitePath}/drives?$select=id,name,webUrl`, read)) all.push(...rows);

  const titleOf = (row: JsonObject) => asName(row.name) ?? "";
  const found =
    all.find((row) => isSameName(titleOf(row), name)) ??
    all.find((row) => isSameName(percentDecode(posix.basename(asName(row.webUrl) ?? "")), percentDecode(name)));
  if (found) return idOf(found);
  const titles = all.slice(0, MOST_NAMED).map((row) => JSON.stringify(titleOf(row)));
  throw new Problem({
    code: "library-not-found",
    problem: `The site has no document library ${JSON.stringify(name)}.`,
    mend: titles.length > 0 ? `Set library to one that it has, such as ${titles.join(", ")}.` : `${READING[403]}`,
  });
}

function idOf(row: Json): string {
  const id = asName(member(row, "id"));
  if (id) return id;
  throw unreadable(GRAPH, "it has no id", "Check graphUrl.");
}
