import { z } from "zod";
import { folderPath } from "../../clients/disk/settings.ts";
import { containerKeys } from "../../integrations/blob/client/settings.ts";
import { byType } from "./by-type.ts";

const folderSnapshots = z.strictObject({
  type: z.literal("folder").describe("Keeps them in a folder. Several nodes need one that they share."),
  path: folderPath.describe("The folder. It is for this installation alone."),
});

const blobSnapshots = z.strictObject({
  type: z.literal("blob").describe("Keeps them in Azure Blob Storage, under a prefix for this installation alone."),
  ...containerKeys,
});

export const snapshotSchema = byType([folderSnapshots, blobSnapshots]);
