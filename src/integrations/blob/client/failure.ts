import type { RestError } from "@azure/storage-blob";
import { causeOf } from "../../../clients/http/cause.ts";
import { Problem } from "../../../core/problem.ts";

interface Facts {
  /** A clause. */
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

/** A request that failed. It keeps nothing of the SDK's error, which holds the URL with its SAS, and the headers. */
export class BlobFailure extends Problem {
  readonly facts: Facts;

  constructor(address: string, facts: Facts) {
    super({
      code: "blob-storage-failed",
      status: 503,
      problem: `The container ${address} cannot be used: ${facts.cause}.`,
      mend: FIXES[facts.status ?? 0] ?? "Check the account's URL, the network and the service's health.",
    });
    this.facts = facts;
  }

  /** The same failure under the code that a caller knows. */
  as(code: string): Problem {
    return new Problem({ ...this.details, code });
  }
}

export function factsOf(error: unknown): Facts {
  const { statusCode: status, response } = error as RestError;
  if (!status) return { cause: causeOf(error) };
  const errorCode = response?.headers.get("x-ms-error-code")?.match(/^\w{1,80}$/)?.[0];
  return { cause: `it answered ${status}${errorCode ? ` ${errorCode}` : ""}`, status, errorCode };
}

/** For `catch`: gives undefined if Blob Storage answered with one of these codes. */
export function ifAnswered(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof BlobFailure && codes.includes(error.facts.errorCode ?? ""))) throw error;
  };
}
