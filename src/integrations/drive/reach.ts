import type { SourceContext } from "../../core/source.ts";
import { GraphClient, tenantAllowance } from "../shared/graph/client.ts";
import { Downloads } from "./client/downloads.ts";
import type { Drive } from "./client/drive.ts";
import { findDrive } from "./client/find.ts";
import type { DriveItem } from "./client/items.ts";
import type { DriveSettings } from "./settings.ts";

/** What it takes to get at a drive's files. */
export interface Reach {
  drive: Drive;
  downloads: Downloads;
  settings: DriveSettings;
}

export interface DriveConnection {
  graph: GraphClient;
  /** Looks for the drive until it has once been found. */
  reach(): Promise<Reach>;
}

/** `signal` closes it. */
export function connect(settings: DriveSettings, context: SourceContext, signal: AbortSignal): DriveConnection {
  const graph = new GraphClient(settings, context, signal);
  const allowance = context.allowances.of(tenantAllowance(settings.auth.tenant));
  const downloads = new Downloads({ allowOrigins: settings.allowOrigins, allowance, clock: context.clock, signal });
  let drive: Drive | undefined;
  async function reach(): Promise<Reach> {
    drive ??= await findDrive(graph, settings);
    return { drive, downloads, settings };
  }
  return { graph, reach };
}

/** The item as it now is, if it still has that name in that folder. A move need not change an eTag. */
export async function stillThere({ id, parentId, name }: DriveItem, drive: Drive): Promise<DriveItem | undefined> {
  const now = await drive.item(id);
  return now?.parentId === parentId && now.name === name ? now : undefined;
}
