import type { NewEvent } from "../../store/queue.ts";
import type { RouteRules } from "./gates.ts";

/** The events of one request, from their arrival until they are handed to the store. */
export interface PendingRequest {
  /** Unset until the fields of all its events have been read. */
  subjects?: Set<NewEvent["subject"]>;
}

/**
 * Keeps the requests of one source in order. A large batch is prepared over many turns of the event loop, and a later
 * request may pass it only if the two have no subject in common.
 */
export class RequestOrder {
  /** Oldest first. */
  readonly #places: PendingRequest[] = [];

  #sleepers: (() => void)[] = [];

  add(): PendingRequest {
    const place = {};
    this.#places.push(place);
    return place;
  }

  setSubjects(place: PendingRequest, subjects: PendingRequest["subjects"]): void {
    place.subjects = subjects;
    this.#wakeSleepers();
  }

  remove(place: PendingRequest): void {
    this.#places.splice(this.#places.indexOf(place), 1);
    this.#wakeSleepers();
  }

  /** Resolves when `mustWait` may have another answer. */
  changed(): Promise<void> {
    return new Promise((resolve) => this.#sleepers.push(resolve));
  }

  mustWait(place: PendingRequest): boolean {
    const own = [...(place.subjects ?? [])];
    const first = this.#places.find(
      (other) => other === place || own.some((subject) => other.subjects?.has(subject) ?? true),
    );
    return first !== place;
  }

  #wakeSleepers(): void {
    for (const wake of this.#sleepers.splice(0)) wake();
  }
}

/** Whether the route treats two events differently if they change places. */
export function dependsOnOrder({ ordered, changed, dropStale, debounce, onDuplicate }: RouteRules): boolean {
  return Boolean(ordered || changed || dropStale || debounce) || onDuplicate === "replace";
}
