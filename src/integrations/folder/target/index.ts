import { resolve } from "node:path";
import { z } from "zod";
import { folderPath } from "../../../clients/disk/settings.ts";
import type { TargetType } from "../../../core/target.ts";
import { fileTargetKeys } from "../../shared/files/target/settings.ts";
import { FileTarget } from "../../shared/files/target/target.ts";
import { FolderDestination } from "./destination.ts";

const settings = z.strictObject({
  type: z.literal("folder").describe("Writes the event's file, or else its body, to a local folder or a share."),
  path: folderPath.describe("The folder. It must exist."),
  ...fileTargetKeys,
});

export const folder: TargetType<typeof settings> = {
  settings,
  create: (settings, context) =>
    new FileTarget(new FolderDestination(resolve(context.folder, settings.path)), settings, context),
};
