// The names and environment variables of a solution, as exported or as `pac solution unpack` lays it out.

import type { Element } from "@xmldom/xmldom";
import { Problem } from "../../core/problem.ts";
import { textAt, valueAt } from "../definitions/values.ts";
import { ImportBudget } from "./allotment.ts";
import { readDocument } from "./document.ts";
import type { ReadErrors } from "./errors.ts";
import { readText } from "./text.ts";
import { type ExportFile, type ExportFolder, type ExportItem, find, itemsOf } from "./tree.ts";

export interface SolutionContext {
  /** Display names by the flow's id, in lower case. */
  names: Map<string, string>;
  /** Values by the environment variable's schema name, in lower case. */
  environment: Map<string, string>;
}

type Pair = [key: string, value: string];

export async function readSolution(root: ExportFolder, errors: ReadErrors): Promise<SolutionContext> {
  async function pairsIn(
    items: (ExportItem | undefined)[],
    read: (file: ExportFile) => Promise<Pair[]>,
  ): Promise<Pair[]> {
    const pairs: Pair[][] = [];
    for (const item of items)
      if (item?.kind === "file") pairs.push((await errors.attempt(item, () => read(item))) ?? []);
    return pairs.flat();
  }
  const inEach = (folders: ExportItem[], name: string) => Promise.all(folders.map((folder) => find(folder, name)));

  const solution = await errors.attempt(root, async () => {
    const unpacked = (await itemsOf(await find(root, "Workflows"))).filter(({ name }) => /\.data\.xml$/i.test(name));
    const variables = await itemsOf(await find(root, "environmentvariabledefinitions"));
    const names = await pairsIn([await find(root, "customizations.xml"), ...unpacked], namesIn);
    const defaults = await pairsIn(await inEach(variables, "environmentvariabledefinition.xml"), defaultIn);
    const values = await pairsIn(await inEach(variables, "environmentvariablevalues.json"), valueIn);
    return { names: new Map(names), environment: new Map([...defaults, ...values]) };
  });
  return solution ?? { names: new Map(), environment: new Map() };
}

async function namesIn(file: ExportFile): Promise<Pair[]> {
  // Forms and views make up nearly all of a customizations.xml, so only these opening tags are parsed.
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

/** The parser expands no entity that a document declares: one that uses any is refused. */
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
