import { type Draft, type Settings, type Subject, Variable } from "./model.ts";
import { ENTRA, isFrom, known, parameter, siteOf } from "./values.ts";

const FILE_TRIGGER = /On(?:New|Updated)Files?(?:V\d)?$|BlobIsAdded/i;
const FOLDER_PATH = /^\/?[^/%.][^%]*$/;

export function drive(subject: Subject): Draft | undefined {
  if (!isFrom(subject, /^(?:sharepointonline|onedriveforbusiness)$/, FILE_TRIGGER)) return undefined;
  const place = isFrom(subject, /^sharepoint/)
    ? { site: siteOf(parameter(subject, "dataset")), library: new Variable("LIBRARY", "the library's title") }
    : { user: new Variable("DRIVE_OWNER", "the sign-in name of the OneDrive's owner") };
  // An export holds the folder's id, which a source cannot use.
  const folder = new Variable("FOLDER", "the watched folder's path from the top of the drive, such as Scans/New");
  return ofFiles(subject, { type: "drive", auth: ENTRA, ...place, folder, start: "now" });
}

export function blob(subject: Subject): Draft | undefined {
  if (!isFrom(subject, /^(?:builtin:)?azureblob$/, FILE_TRIGGER)) return undefined;
  const [container = "", ...folders] = parameter(subject, "path").split("/").filter(Boolean);
  const prefix = folders.filter((folder) => !folder.includes("{")).join("/");
  const draft = ofFiles(subject, {
    type: "blob",
    account: { connectionString: new Variable("STORAGE", "the storage account's connection string") },
    container: known(
      container,
      /^(?=.{3,63}$)[a-z\d]+(?:-[a-z\d]+)*$/,
      new Variable("CONTAINER", "the container's name"),
    ),
    prefix: FOLDER_PATH.test(prefix) ? prefix : undefined,
  });
  return { ...draft, notes: ["Check prefix. The blobs that are there at the first start count as new."] };
}

function ofFiles(subject: Subject, source: Settings): Draft {
  return {
    source: { ...source, subfolders: parameter(subject, "includeSubfolders") === "true" || undefined },
    when: isFrom(subject, /./, /OnNew/i) ? ["@equals(triggerBody()?['change'], 'created')"] : [],
    hasSameBody: false,
  };
}
