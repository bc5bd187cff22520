// Files and folders, alike on a disk and in a zip.
import { remembered } from "../../core/remembered.ts";
import type { Place } from "../definitions/model.ts";

interface Located {
  name: string;
  at: Pick<Place, "file" | "entry">;
}

export interface ExportFile extends Located {
  kind: "file";
  folder: ExportFolder;
  /** Refuses a larger file without reading it. */
  read(maxBytes: number): Promise<Buffer>;
}

export interface ExportFolder extends Located {
  kind: "folder";
  /** The same however the folder was reached. */
  id: string;
  parent(): ExportFolder | undefined;
  list(): Promise<ExportItem[]>;
}

export type ExportItem = ExportFile | ExportFolder;

const byLowerName = remembered(async (folder: ExportItem) => {
  const items = await itemsOf(folder);
  return new Map(items.map((item) => [item.name.toLowerCase(), item]));
});

/** In any letter case. */
export async function find(folder: ExportItem, name: string): Promise<ExportItem | undefined> {
  return (await byLowerName(folder)).get(name.toLowerCase());
}

export async function itemsOf(item: ExportItem | undefined): Promise<ExportItem[]> {
  return item?.kind === "folder" ? item.list() : [];
}

export function sortedByName(items: ExportItem[]): ExportItem[] {
  return items.toSorted((one, other) => (one.name < other.name ? -1 : 1));
}
