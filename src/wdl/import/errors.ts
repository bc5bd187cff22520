import { Problem } from "../../core/problem.ts";
import { systemCause } from "../../core/system-error.ts";
import type { ReadError } from "../definitions/model.ts";
import { MalformedDocument } from "./document.ts";
import type { ExportItem } from "./tree.ts";

/** Collects what cannot be read, so that one file stops no other. A place is reported once. */
export class ReadErrors {
  readonly #byPlace = new Map<string, ReadError>();

  get all(): ReadError[] {
    return [...this.#byPlace.values()];
  }

  get count(): number {
    return this.#byPlace.size;
  }

  add(error: ReadError): void {
    const key = JSON.stringify(error.place);
    if (!this.#byPlace.has(key)) this.#byPlace.set(key, error);
  }

  async attempt<Result>({ at }: Pick<ExportItem, "at">, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      const place = { ...at, ...(error instanceof MalformedDocument && error.position) };
      const message =
        error instanceof Problem
          ? error.message
          : `It cannot be read: ${systemCause(error)}. Check the path and its permissions.`;
      this.add({ place, message });
      return undefined;
    }
  }
}
