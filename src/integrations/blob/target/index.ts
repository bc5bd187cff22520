import { z } from "zod";
import type { TargetType } from "../../../core/target.ts";
import { fileTargetKeys } from "../../shared/files/target/settings.ts";
import { FileTarget } from "../../shared/files/target/target.ts";
import { Container } from "../client/container.ts";
import { containerKeys } from "../client/settings.ts";
import { BlobDestination } from "./destination.ts";

const settings = z.strictObject({
  type: z.literal("blob").describe("Writes the event's file, or else its body, to Azure Blob Storage."),
  ...containerKeys,
  ...fileTargetKeys,
});

export const blob: TargetType<typeof settings> = {
  settings,
  create: (settings, context) =>
    new FileTarget(new BlobDestination(new Container(settings, context.clock), settings.prefix), settings, context),
};
