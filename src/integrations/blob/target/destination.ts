import { classifyCall } from "../../../core/call-end.ts";
import type { Outcome, Trouble } from "../../../core/job.ts";
import type { ProbeResult } from "../../../core/probe.ts";
import { hashOf } from "../../shared/files/target/content.ts";
import type { Destination, Writing } from "../../shared/files/target/destination.ts";
import type { Container, Upload } from "../client/container.ts";
import { BlobFailure } from "../client/failure.ts";
import { probeReading, untriedChange } from "../client/probe.ts";

/** These come with a 400, and mean that another writer of the name got in between. */
const RACES = ["InvalidBlockList", "InvalidBlobOrBlock"];
const SENDABLE = /^[ -~]{1,256}$/;

/** A folder of a container. */
export class BlobDestination implements Destination {
  readonly #container: Container;
  readonly #prefix: string;

  constructor(container: Container, prefix: string) {
    this.#container = container;
    this.#prefix = prefix;
  }

  open(): Promise<void> {
    return this.#container.open();
  }

  async probe(signal: AbortSignal): Promise<ProbeResult[]> {
    return [await probeReading(this.#container, this.#prefix, signal), untriedChange("write", "Write")];
  }

  async compare(name: string, { content, signal }: Writing): ReturnType<Destination["compare"]> {
    const blob = await this.#container.look(this.#prefix + name, signal);
    if (!blob) return "absent";
    if (blob.isDirectory || blob.size !== content.size) return "other";
    return (await hashOf(this.#container.read(blob, signal))) === content.hash ? "same" : "other";
  }

  create(name: string, writing: Writing): Promise<boolean> {
    return this.#container.create(this.#prefix + name, uploadOf(writing), writing.signal);
  }

  replace(name: string, writing: Writing): Promise<void> {
    return this.#container.replace(this.#prefix + name, uploadOf(writing), writing.signal);
  }

  outcomeOf(error: unknown): Outcome | undefined {
    if (!(error instanceof BlobFailure)) return undefined;
    const { status, errorCode = "" } = error.facts;
    const detail = error.message;
    if (status === 400 && !RACES.includes(errorCode)) return { kind: "permanent", detail, status };
    const { kind, trouble } = classifyCall(status === undefined ? { kind: "unanswered" } : { kind: "reply", status });
    if (kind === "unknown") return { kind, detail, status };
    return { kind: "transient", detail, status, trouble: troubleOf(error) ?? trouble };
  }
}

function uploadOf({ content: { read, size, type }, publishing }: Writing): Upload {
  const blobHTTPHeaders = type && SENDABLE.test(type) ? { blobContentType: type } : {};
  return { content: read(), size, blobHTTPHeaders, publishing };
}

/** What Blob Storage means by a status beyond its usual sense. */
function troubleOf({ facts: { status, errorCode } }: BlobFailure): Trouble | undefined {
  if (status === 403) return "unauthorized";
  if (errorCode === "ServerBusy") return "throttled";
  return errorCode?.startsWith("Container") ? "unreachable" : undefined;
}
