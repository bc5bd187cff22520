import { resolve } from "node:path";
import { readFlow } from "../definitions/flow.ts";
import type { ExportReadError, Flow } from "../definitions/model.ts";
import { definitionsIn } from "./definitions.ts";
import { decodeText, type ExportFile, type ExportItem, openPath, ReadErrors } from "./files.ts";
import { readDocument } from "./json-document.ts";
import { ImportBudget, MAX_DOCUMENT_BYTES, requireFewActions } from "./limits.ts";
import { metadataOf } from "./metadata.ts";
import { NAMED_BY_FOLDER, projectContextReader } from "./project.ts";
import { openZip, type ZipNesting } from "./zip.ts";

interface ImportedFlows {
  flows: Flow[];
  errors: ExportReadError[];
}

/** `done` and `total` count files on the disk, so a zip counts as one. */
type OnImportProgress = (done: number, total: number) => void;

const EXPORT = /\.(?:jsonc?|zip)$/i;
const ZIP = /\.zip$/i;
/** Folders and files that tools and archivers leave behind. */
const IGNORED_NAMES = /^(?:\.git|node_modules|__MACOSX|\._.*)$/;
const ZIP_SIGNATURE = "PK\x03\x04";
const SIGN_OF_A_FLOW = /"(?:triggers|actions|definition|clientdata)\\?"|workflowdefinition|Microsoft\.Logic/i;
const NO_DEFINITION =
  "This flow's definition is malformed, or is given only when it is deployed. Check the flow's code view instead.";
const NO_FLOW =
  "It holds no flow. Name a solution or package zip, a flow's JSON, an ARM template with a workflow, or a folder of them.";

/**
 * Reads every flow in these files and folders. A file that cannot be read is listed in `errors`, and the rest are still
 * read.
 */
export async function importFlows(paths: string[], onProgress?: OnImportProgress): Promise<ImportedFlows> {
  return new Importer().run(paths, onProgress);
}

class Importer {
  readonly #errors = new ReadErrors();
  readonly #projectOf = projectContextReader(this.#errors);

  async run(paths: string[], onProgress?: OnImportProgress): Promise<ImportedFlows> {
    const named: { item: ExportItem; files: ExportFile[] }[] = [];
    for (const path of paths) {
      const item = await this.#errors.attempt({ at: { file: path } }, () => openPath(path));
      if (item) named.push({ item, files: item.kind === "file" ? [item] : await this.#exportsIn(item) });
    }
    const keyOf = (file: ExportFile) => resolve(file.at.file);
    const total = new Set(named.flatMap(({ files }) => files.map(keyOf))).size;
    const read = new Map<string, Flow[]>();
    for (const { item, files } of named) {
      const errorsBefore = this.#errors.count;
      for (const file of files) {
        if (read.has(keyOf(file))) continue;
        read.set(keyOf(file), await this.#flowsIn(file, new ImportBudget()));
        onProgress?.(read.size, total);
      }
      const isEmpty = files.every((file) => read.get(keyOf(file))?.length === 0);
      if (isEmpty && this.#errors.count === errorsBefore) this.#errors.add({ place: item.at, message: NO_FLOW });
    }
    return { flows: [...read.values()].flat(), errors: this.#errors.all };
  }

  async #exportsIn(item: ExportItem): Promise<ExportFile[]> {
    if (item.kind === "file") return EXPORT.test(item.name) ? [item] : [];
    const items = (await this.#errors.attempt(item, () => item.list())) ?? [];
    const files: ExportFile[][] = [];
    for (const inner of items) if (!IGNORED_NAMES.test(inner.name)) files.push(await this.#exportsIn(inner));
    return files.flat();
  }

  async #flowsIn(file: ExportFile, budget: ImportBudget, nesting?: ZipNesting): Promise<Flow[]> {
    const read = () =>
      ZIP.test(file.name) ? this.#flowsInZip(file, budget, nesting) : this.#flowsInText(file, budget, nesting);
    return (await this.#errors.attempt(file, read)) ?? [];
  }

  async #flowsInZip(zip: ExportFile, budget: ImportBudget, outer?: ZipNesting): Promise<Flow[]> {
    const { root, nesting } = await openZip(zip, outer);
    const flows: Flow[][] = [];
    for (const file of await this.#exportsIn(root)) flows.push(await this.#flowsIn(file, budget, nesting));
    return flows.flat();
  }

  async #flowsInText(file: ExportFile, budget: ImportBudget, nesting?: ZipNesting): Promise<Flow[]> {
    const bytes = await file.read(MAX_DOCUMENT_BYTES);
    if (bytes.toString("latin1", 0, ZIP_SIGNATURE.length) === ZIP_SIGNATURE)
      return this.#flowsInZip(file, budget, nesting);
    if (nesting && !mayHoldFlow(file, decodeText(bytes, { fatal: false }))) return [];
    const document = readDocument(decodeText(bytes), budget);
    const flows: Flow[] = [];
    for (const found of definitionsIn(document.value)) {
      if ("definition" in found) {
        const flow = readFlow(found.definition, metadataOf(found, document, file, await this.#projectOf(file)));
        requireFewActions(flow.allActions.length);
        budget.takeFlow(flow);
        flows.push(flow);
      } else {
        this.#errors.add({ place: { ...file.at, ...document.positionOf(found.path) }, message: NO_DEFINITION });
      }
    }
    return flows;
  }
}

/**
 * Whether a JSON file in a zip is worth parsing. A solution also holds the JSON of apps and web resources, whose syntax
 * errors should not be reported.
 */
function mayHoldFlow({ name, folder }: ExportFile, text: string): boolean {
  return /^workflows$/i.test(folder.name) || NAMED_BY_FOLDER.test(name) || SIGN_OF_A_FLOW.test(text);
}
