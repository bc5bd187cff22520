import type { RestError } from "@azure/storage-blob";
import { networkErrorCause } from "../../clients/http/result.ts";
import { Problem } from "../../core/problem.ts";

interface FailureFacts {
  /** A clause, such as "it answered 404". */
  cause: string;
  /** Unset if Blob Storage gave no answer. */
  status?: number | undefined;
  errorCode?: string | undefined;
}

const FIXES: Record<number, string> = {
  401: "Check the credential.",
  403: "Check the credential, its expiry and its permissions, and the account's firewall.",
  404: "Create the container, or correct its name.",
  409: "Check the blob's lease, snapshots, tier and retention policy.",
  412: "Check the blob's lease.",
};

/** A failed request. It keeps nothing of the SDK's error, which holds the headers and the URL with its SAS. */
export class BlobFailure extends Problem {
  readonly facts: FailureFacts;

  constructor(address: string, facts: FailureFacts) {
    super({
      code: "blob-storage-failed",
      status: 503,
      problem: `The container ${address} cannot be used: ${facts.cause}.`,
      mend: FIXES[facts.status ?? 0] ?? "Check the account's URL, the network and the service's health.",
    });
    this.facts = facts;
  }
}

/** Picks from the SDK's error what is safe to show. */
export function factsOf(error: unknown): FailureFacts {
  const { statusCode: status, response } = error as RestError;
  if (!status) return { cause: networkErrorCause(error) };
  const errorCode = response?.headers.get("x-ms-error-code")?.match(/^\w{1,80}$/)?.[0];
  return { cause: `it answered ${status}${errorCode ? ` ${errorCode}` : ""}`, status, errorCode };
}

export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof BlobFailure && codes.includes(error.facts.errorCode ?? "");
}

/** For `catch`: gives undefined if Blob Storage answered with one of these error codes, and rethrows otherwise. */
export function ignoreErrorCodes(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasErrorCode(error, ...codes)) throw error;
  };
}

/** For `catch`: rethrows a `BlobFailure` as a problem with this code, and any other error as it is. */
export function rethrowAs(code: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof BlobFailure ? new Problem({ ...error.details, code }) : error;
  };
}
