// The checks that `doctor` makes of a container. None of them changes a blob.
import { randomUUID } from "node:crypto";
import { type ProbeResult, probeResultOf, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { BlobContainer } from "./client.ts";
import { BlobFailure } from "./failure.ts";

export function probeBlobListing(container: BlobContainer, prefix: string, signal: AbortSignal): Promise<ProbeResult> {
  return probePermission("List", async () => {
    await container.list(prefix, { maxPageSize: 1 }, signal);
    return `${container.address}/${prefix} can be listed.`;
  });
}

/** Asks for a blob that does not exist. Azure says "not found" only to a credential that may read. */
export function probeBlobReading(container: BlobContainer, prefix: string, signal: AbortSignal): Promise<ProbeResult> {
  return probePermission("Read", async () => {
    await container.stat(prefix + randomUUID(), signal);
    return `Blobs in ${container.address}/${prefix} can be read.`;
  });
}

/**
 * The result for a write or deletion, which a probe must not try. `permissions` are those of a SAS, such as "Write".
 */
export function untriedBlobChange(verb: string, permissions: string): ProbeResult {
  return untried(
    `Whether it may ${verb} blobs. That takes a key, the role Storage Blob Data Contributor, or a SAS with ${permissions}.`,
  );
}

/** Runs the attempt and, if Azure answers 403, names the permission that the attempt needs. */
function probePermission(permission: string, attempt: () => Promise<string>): Promise<ProbeResult> {
  return probeResultOf(() =>
    attempt().catch((error) => {
      if (!(error instanceof BlobFailure && error.facts.status === 403)) throw error;
      const mend = `It needs the role Storage Blob Data Reader, or a SAS with ${permission}. ${error.details.mend}`;
      throw new Problem({ ...error.details, mend });
    }),
  );
}
