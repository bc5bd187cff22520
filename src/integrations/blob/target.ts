import { z } from "zod";
import { classifyCall } from "../../core/call-end.ts";
import type { Outcome, TargetTrouble } from "../../core/job.ts";
import type { TargetType } from "../../core/target.ts";
import { hashOf } from "../shared/files/target/content.ts";
import { type FileDestination, FileTarget, fileTargetKeys, type WriteAttempt } from "../shared/files/target/target.ts";
import { BlobContainer, type BlobUpload } from "./client.ts";
import { BlobFailure, hasErrorCode } from "./failure.ts";
import { probeBlobReading, untriedBlobChange } from "./probe.ts";
import { containerKeys } from "./settings.ts";

/** These come with status 400, but are worth a retry: they mean that another writer was uploading to the same name. */
const RACE_CODES = ["InvalidBlockList", "InvalidBlobOrBlock"];
/** A content type that is safe to send as a header. */
const HEADER_VALUE = /^[ -~]{1,256}$/;

const targetSettings = z.strictObject({
  type: z.literal("blob").describe("Writes the event's file, or else its body, to Azure Blob Storage."),
  ...containerKeys,
  ...fileTargetKeys,
});

export const blobTarget: TargetType<typeof targetSettings> = {
  settings: targetSettings,
  create: (settings, context) =>
    new FileTarget(blobDestination(new BlobContainer(settings, context.clock), settings.prefix), settings, context),
};

function blobDestination(container: BlobContainer, prefix: string): FileDestination {
  return {
    open: () => container.open(),
    probe: async (signal) => [await probeBlobReading(container, prefix, signal), untriedBlobChange("write", "Write")],
    async compare(name, { content, signal }) {
      const existing = await container.stat(prefix + name, signal);
      if (!existing) return "absent";
      if (existing.isDirectory || existing.size !== content.size) return "other";
      return (await hashOf(container.read(existing, signal))) === content.hash ? "same" : "other";
    },
    create: (name, attempt) => container.create(prefix + name, uploadOf(attempt), attempt.signal),
    replace: (name, attempt) => container.replace(prefix + name, uploadOf(attempt), attempt.signal),
    outcomeOf,
  };
}

function uploadOf({ content: { read, size, type }, publishing }: WriteAttempt): BlobUpload {
  const blobHTTPHeaders = type && HEADER_VALUE.test(type) ? { blobContentType: type } : {};
  return { content: read(), size, blobHTTPHeaders, publishing };
}

function outcomeOf(error: unknown): Outcome | undefined {
  if (!(error instanceof BlobFailure)) return undefined;
  const { status } = error.facts;
  const detail = error.message;
  if (status === 400 && !hasErrorCode(error, ...RACE_CODES)) return { kind: "permanent", detail, status };
  const { kind, trouble } = classifyCall(status === undefined ? { kind: "unanswered" } : { kind: "reply", status });
  if (kind === "unknown") return { kind, detail, status };
  return { kind: "transient", detail, status, trouble: troubleOf(error) ?? trouble };
}

/** What is wrong with the target, for the answers of Blob Storage whose status alone would be misread. */
function troubleOf({ facts: { status, errorCode } }: BlobFailure): TargetTrouble | undefined {
  if (status === 403) return "unauthorized";
  if (errorCode === "ServerBusy") return "throttled";
  return errorCode?.startsWith("Container") ? "unreachable" : undefined;
}
