// What the files around a flow's file say of it.

import type { JsonObject } from "../../core/json.ts";
import { remembered } from "../../core/remembered.ts";
import { objectAt } from "../definitions/values.ts";
import { readDocument } from "./document.ts";
import type { ReadErrors } from "./errors.ts";
import { readSolution, type SolutionContext } from "./solution.ts";
import { readText } from "./text.ts";
import { type ExportFile, type ExportFolder, find } from "./tree.ts";

export interface ProjectContext extends SolutionContext {
  group: string;
  /** The connections.json and parameters.json of a Logic Apps Standard project. */
  connections: JsonObject;
  parameters: JsonObject;
}

/** Standard projects and packages give each flow a folder, which has its name. */
export const NAMED_BY_FOLDER = /^(?:workflow|definition)\.json$/i;

/** A neighbour that cannot be read is reported, and the flow is read without it. */
export function projectContextReader(errors: ReadErrors): (file: ExportFile) => Promise<ProjectContext> {
  const solutionIn = remembered((root: ExportFolder) => readSolution(root, errors));
  const jsonOf = remembered((file: ExportFile) =>
    errors.attempt(file, async () => readDocument(await readText(file)).value),
  );

  async function nearest(name: string, folders: ExportFolder[]): Promise<JsonObject> {
    for (const folder of folders) {
      const file = await errors.attempt(folder, () => find(folder, name));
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

/** A solution has its flows in `Workflows`. Dataverse's Git integration gives each a folder in `modernflows`. */
function flowsFolderOf({ name, folder }: ExportFile): ExportFolder | undefined {
  if (/^workflows$/i.test(folder.name) && !NAMED_BY_FOLDER.test(name)) return folder;
  return [folder, folder.parent()].find((one) => one?.name.toLowerCase() === "modernflows");
}
