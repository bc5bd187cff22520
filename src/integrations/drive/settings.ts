import { z } from "zod";
import { changeKeys } from "../shared/changes/settings.ts";
import { fileKeys } from "../shared/files/settings.ts";
import { graphKeys } from "../shared/graph/settings.ts";
import { noticeKeys } from "../shared/subscriptions/subscribed.ts";
import { checkDriveName, driveFolder, driveKeys } from "./client/settings.ts";

/** A scan is of the mirror, and follows each read that finds a change, so there is no need to set how often. */
const { every: _every, ...driveFileKeys } = fileKeys(driveFolder, { every: "30s" });

export const driveSettings = z
  .strictObject({
    type: z.literal("drive").describe("Makes an event of each file in a OneDrive or a SharePoint document library."),
    ...driveKeys,
    ...graphKeys,
    ...noticeKeys,
    ...changeKeys({ every: "1m", deletes: false }),
    ...driveFileKeys,
    checkDownloads: z
      .boolean()
      .default(true)
      .describe("Whether a download must have the size and hash that the drive lists."),
  })
  .superRefine(checkDriveName);

export type DriveSettings = z.output<typeof driveSettings>;
