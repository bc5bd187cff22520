import { randomUUID } from "node:crypto";
import { type ProbeResult, resultOf, untried } from "../../../core/probe.ts";
import { Problem } from "../../../core/problem.ts";
import type { Container } from "./container.ts";
import { BlobFailure } from "./failure.ts";

export function probeListing(container: Container, prefix: string, signal: AbortSignal): Promise<ProbeResult> {
  return needing("List", async () => {
    await container.list(prefix, { maxPageSize: 1 }, signal);
    return `${container.address}/${prefix} can be listed.`;
  });
}

/** Asks for a blob that is not there: only a credential that may read is told so. */
export function probeReading(container: Container, prefix: string, signal: AbortSignal): Promise<ProbeResult> {
  return needing("Read", async () => {
    await container.look(prefix + randomUUID(), signal);
    return `Blobs in ${container.address}/${prefix} can be read.`;
  });
}

/** `permissions` are those of a SAS. */
export function untriedChange(verb: string, permissions: string): ProbeResult {
  return untried(
    `Whether it may ${verb} blobs. That takes a key, the role Storage Blob Data Contributor, or a SAS with ${permissions}.`,
  );
}

/** Where the credential is refused, it names the permission that the attempt takes. */
function needing(permission: string, attempt: () => Promise<string>): Promise<ProbeResult> {
  return resultOf(() =>
    attempt().catch((error) => {
      if (!(error instanceof BlobFailure && error.facts.status === 403)) throw error;
      const mend = `It needs the role Storage Blob Data Reader, or a SAS with ${permission}. ${error.details.mend}`;
      throw new Problem({ ...error.details, mend });
    }),
  );
}
