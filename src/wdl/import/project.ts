// What the files around a flow's file say of the flow: a solution's names and environment variables, or the connections
// and parameters of a Logic Apps Standard project.

import type { Element } from "@xmldom/xmldom";
import { memoised } from "../../core/collections.ts";
import type { JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { objectAt, textAt, valueAt } from "../definitions/values.ts";
import {
  type ExportFile,
  type ExportFolder,
  type ExportItem,
  findItem,
  itemsOf,
  type ReadErrors,
  readText,
} from "./files.ts";
import { readDocument } from "./json-document.ts";
import { ImportBudget } from "./limits.ts";

export interface ProjectContext extends SolutionContext {
  group: string;
  /** The connections.json and parameters.json of a Logic Apps Standard project. */
  connections: JsonObject;
  parameters: JsonObject;
}

interface SolutionContext {
  /** Display names by the flow's id, in lower case. */
  names: Map<string, string>;
  /** Values by the environment variable's schema name, in lower case. */
  environment: Map<string, string>;
}

type Pair = [key: string, value: string];

/**
 * Logic Apps Standard projects and Power Automate packages give each flow's file one of these names, in a folder that
 * identifies the flow.
 */
export const NAMED_BY_FOLDER = /^(?:workflow|definition)\.json$/i;

/** If a file beside the flow cannot be read, the error is reported and the flow is read without that file. */
export function projectContextReader(errors: ReadErrors): (file: ExportFile) => Promise<ProjectContext> {
  const solutionIn = memoised((root: ExportFolder) => readSolution(root, errors));
  const jsonOf = memoised((file: ExportFile) =>
    errors.attempt(file, async () => readDocument(await readText(file)).value),
  );

  async function nearest(name: string, folders: ExportFolder[]): Promise<JsonObject> {
    for (const folder of folders) {
      const file = await errors.attempt(folder, () => findItem(folder, name));
      if (file?.kind === "file") return objectAt(await jsonOf(file));
    }
    return {};
  }

  return async (file) => {
    const flows = flowsFolderOf(file);
    const root = flows?.parent() ?? flows;
    if (root) return { group: root.id, connections: {}, parameters: {}, ...(await solutionIn(root)) };
    const project = (NAMED_BY_FOLDER.test(file.name) && file.folder.parent()) || file.folder;
    const folders = [file.folder, project];
    return {
      group: project.id,
      names: new Map(),
      environment: new Map(),
      connections: await nearest("connections.json", folders),
      parameters: await nearest("parameters.json", folders),
    };
  };
}

/** A solution has its flows in `Workflows`. Dataverse's Git integration gives each flow a folder in `modernflows`. */
function flowsFolderOf({ name, folder }: ExportFile): ExportFolder | undefined {
  if (/^workflows$/i.test(folder.name) && !NAMED_BY_FOLDER.test(name)) return folder;
  return [folder, folder.parent()].find((one) => one?.name.toLowerCase() === "modernflows");
}

async function readSolution(root: ExportFolder, errors: ReadErrors): Promise<SolutionContext> {
  async function pairsIn(
    items: (ExportItem | undefined)[],
    read: (file: ExportFile) => Promise<Pair[]>,
  ): Promise<Pair[]> {
    const pairs: Pair[][] = [];
    for (const item of items)
      if (item?.kind === "file") pairs.push((await errors.attempt(item, () => read(item))) ?? []);
    return pairs.flat();
  }
  const inEach = (folders: ExportItem[], name: string) => Promise.all(folders.map((folder) => findItem(folder, name)));

  const solution = await errors.attempt(root, async () => {
    const unpacked = (await itemsOf(await findItem(root, "Workflows"))).filter(({ name }) =>
      /\.data\.xml$/i.test(name),
    );
    const variables = await itemsOf(await findItem(root, "environmentvariabledefinitions"));
    const names = await pairsIn([await findItem(root, "customizations.xml"), ...unpacked], namesIn);
    const defaults = await pairsIn(await inEach(variables, "environmentvariabledefinition.xml"), defaultIn);
    const values = await pairsIn(await inEach(variables, "environmentvariablevalues.json"), valueIn);
    return { names: new Map(names), environment: new Map([...defaults, ...values]) };
  });
  return solution ?? { names: new Map(), environment: new Map() };
}

async function namesIn(file: ExportFile): Promise<Pair[]> {
  // Only the opening `<Workflow>` tags are parsed, to save time and memory: nearly all of a customizations.xml is forms
  // and views.
  const tags = (await readText(file)).match(/<Workflow\s(?:[^<>"]|"[^<"]*")*>/g) ?? [];
  const list = await readXml(`<Workflows>${tags.map((tag) => tag.replace(/\/?>$/, "/>")).join("")}</Workflows>`);
  return Array.from(list?.getElementsByTagName("Workflow") ?? []).flatMap((workflow): Pair[] => {
    const [id, name] = [workflow.getAttribute("WorkflowId"), workflow.getAttribute("Name")];
    return id && name ? [[id.replace(/[{}]/g, "").toLowerCase(), name]] : [];
  });
}

async function defaultIn(file: ExportFile): Promise<Pair[]> {
  const definition = await readXml(await readText(file));
  return variableOf(file, definition?.getElementsByTagName("defaultvalue")[0]?.textContent);
}

async function valueIn(file: ExportFile): Promise<Pair[]> {
  const { value } = readDocument(await readText(file));
  const [current] = [valueAt(value, "environmentvariablevalues", "environmentvariablevalue")].flat();
  return variableOf(file, textAt(current, "value"));
}

function variableOf({ folder }: ExportFile, value: string | null | undefined): Pair[] {
  return value ? [[folder.name.toLowerCase(), value]] : [];
}

/** The parser does not expand entities that a document declares, so a document that uses one is refused. */
async function readXml(text: string): Promise<Element | null> {
  new ImportBudget().takeText(text);
  const { DOMParser, onErrorStopParsing } = await import("@xmldom/xmldom");
  try {
    return new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, "text/xml").documentElement;
  } catch (cause) {
    const problem = "The XML is malformed, or uses entities of its own.";
    throw new Problem({ code: "malformed-xml", problem, mend: "Export the solution again." }, { cause });
  }
}
