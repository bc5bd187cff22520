// Handles renamed and removed sources and routes. Event ids, route keys and all other history are stored under a
// source's or a route's name, so under a new name duplicates would go unnoticed. This file compares a configuration's
// names with the stored names, and moves the history of a renamed source or route to its new name.
import { isDeepStrictEqual } from "node:util";
import { type Clock, sleep } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import { Problem } from "../core/problem.ts";
import type { NameChange, NameKind, NameRecord } from "../store/control/index.ts";
import type { Store } from "../store/store.ts";
import { EVERY_FIELD } from "./masks.ts";

const BUSY_CHECK_MS = 100;

/** A source or route in the configuration. `traits` are hashes of the settings that identify it after a renaming. */
export interface ConfiguredName extends Pick<NameRecord, "kind" | "name" | "mask"> {
  traits: string[];
  formerly: string | undefined;
  /** Whether the configuration says `new: true`, which declares that this is not a renamed source or route. */
  isNew: boolean;
}

type NameKey = Pick<NameRecord, "kind" | "name">;

interface NamePlanOptions {
  store: Pick<Store, "control">;
  clock: Clock;
  log: Log;
}

/** The renamings and removals that a configuration implies. `plan` works them out, and `apply` stores them. */
export class NamePlan {
  readonly #options: NamePlanOptions;
  readonly #stored: Map<string, NameRecord>;
  /** The record of each source's and route's name, as it will be once the configuration is in force. */
  readonly #records: Map<string, NameRecord>;
  readonly #renamings: NameChange[] = [];

  private constructor(options: NamePlanOptions, stored: NameRecord[]) {
    this.#options = options;
    this.#stored = new Map(stored.map((record) => [idOf(record), record]));
    this.#records = new Map(this.#stored);
  }

  /**
   * Rejects with a problem if a source or route looks renamed, and has neither of the settings `formerly` and `new`.
   */
  static async plan(configured: ConfiguredName[], options: NamePlanOptions): Promise<NamePlan> {
    const { names, renaming } = options.store.control;
    for (const { kind, name, status, renamedTo } of await names.all()) {
      if (status === "moving" && renamedTo !== null) await renaming.finish({ kind, from: name, to: renamedTo });
    }
    const plan = new NamePlan(options, await names.all());
    for (const entry of configured) await plan.#planName(entry);
    await plan.#planRemovals(configured);
    return plan;
  }

  readonly originOf = (kind: NameKind, name: string): string => this.#records.get(idOf({ kind, name }))?.origin ?? name;

  /** The masked fields of every source that the store has a record of, including removed sources. */
  get masks(): Map<string, string[] | null> {
    const sources = [...this.#records.values()].filter(({ kind }) => kind === "source");
    return new Map(sources.map(({ name, mask }) => [name, mask]));
  }

  /**
   * A source's name after any renamings. Null if it has been removed, and undefined if no source ever had this name.
   */
  readonly presentSource = (name: string): string | null | undefined => {
    const record = this.#records.get(idOf({ kind: "source", name }));
    if (record?.renamedTo) return this.presentSource(record.renamedTo);
    return record?.status === "removed" ? null : record?.name;
  };

  /** Stores the plan. A renamed route's calls under way get `timeoutMs` to end. */
  async apply(timeoutMs: number): Promise<void> {
    const { store, log } = this.#options;
    const records = [...this.#records.values()];
    if (this.#renamings.length > 0) await this.#beginRenamings(records, timeoutMs);
    for (const move of this.#renamings) {
      await store.control.renaming.finish(move);
      log.info({ [move.kind]: move.to, formerly: move.from }, "renamed");
    }
    await store.control.names.save(
      records.filter((record) => !isDeepStrictEqual(record, this.#stored.get(idOf(record)))),
    );
  }

  async #beginRenamings(records: NameRecord[], timeoutMs: number): Promise<void> {
    const { store, clock } = this.#options;
    const routes = records.filter(({ kind }) => kind === "route").map(({ name }) => name);
    const giveUpAt = clock.elapsed() + timeoutMs;
    while (true) {
      const busy = await store.control.renaming.begin(this.#renamings, records, routes);
      if (!busy) return;
      if (clock.elapsed() > giveUpAt) throw routeBusy(busy);
      await sleep(clock, BUSY_CHECK_MS);
    }
  }

  async #planName(entry: ConfiguredName): Promise<void> {
    const { kind, name, traits, mask } = entry;
    const stored = this.#stored.get(idOf(entry));
    const former = await this.#renamedFrom(entry);
    const before = former ?? (stored?.renamedTo === null ? stored : undefined);
    // Deleting the setting `mask` from a source removes its mask. But so that nothing is unmasked by accident, the old
    // mask is kept if the source is renamed, or removed and added again, or had every field masked for a secure flow.
    const keepsMask =
      before?.status !== "configured" || before.isMaskKept || former || before.mask?.includes(EVERY_FIELD);
    const keptMask = before && keepsMask ? before.mask : null;
    this.#set({
      kind,
      name,
      status: "configured",
      renamedTo: null,
      origin: before?.origin ?? this.#unusedOrigin(entry),
      traits,
      mask: mask ?? keptMask,
      isMaskKept: mask === null && keptMask !== null,
    });
  }

  /** Plans the renaming that `formerly` declares. Gives the old name's record if its history has yet to be moved. */
  async #renamedFrom(entry: ConfiguredName): Promise<NameRecord | undefined> {
    const { kind, name: to, formerly: from } = entry;
    if (from === undefined) return undefined;
    const { names } = this.#options.store.control;
    const former = this.#stored.get(idOf({ kind, name: from })) ?? standInRecord({ kind, name: from });
    if (former.renamedTo !== null) return undefined;

    this.#set({ ...former, status: "renamed", renamedTo: to });
    if (await this.#hasHistory(entry)) {
      if (await names.hasStoredState(kind, from)) throw bothHaveHistory({ kind, from, to });
      return undefined;
    }
    this.#renamings.push({ kind, from, to });
    return former;
  }

  /** Marks the names that are no longer configured as removed. Throws if one of them looks renamed. */
  async #planRemovals(configured: ConfiguredName[]): Promise<void> {
    const { names } = this.#options.store.control;
    const kept = new Set(configured.map(idOf));
    const isRemoved = (one: NameKey) => !kept.has(idOf(one)) && !this.#records.get(idOf(one))?.renamedTo;
    const lastKnown = this.#stored.size > 0 ? [...this.#stored.values()] : (await names.inUse()).map(standInRecord);
    const removed = lastKnown.filter((record) => record.status === "configured" && isRemoved(record));
    const added = configured.filter(
      (entry) =>
        !entry.isNew &&
        this.#stored.get(idOf(entry))?.status !== "configured" &&
        !this.#renamings.some(({ kind, to }) => kind === entry.kind && to === entry.name),
    );

    for (const old of removed) {
      for (const entry of added.filter((one) => mayBeSame(old, one))) {
        if ((await this.#hasHistory(old)) && !(await this.#hasHistory(entry))) throw renamedOrNew(old, entry);
      }
      if (this.#stored.has(idOf(old))) this.#set({ ...old, status: "removed" });
    }
  }

  async #hasHistory(one: NameKey): Promise<boolean> {
    return (
      !this.#stored.get(idOf(one))?.renamedTo && this.#options.store.control.names.hasStoredState(one.kind, one.name)
    );
  }

  /**
   * Idempotency keys are made from `origin`, which is a source's or route's first name and survives a renaming. So a
   * new source or route that reuses that name gets `+` appended, or the two would make the same keys.
   */
  #unusedOrigin({ kind, name }: NameKey): string {
    const others = [...this.#records.values()].filter((record) => record.kind === kind && record.renamedTo === null);
    let origin = name;
    while (others.some((record) => record.origin === origin)) origin += "+";
    return origin;
  }

  #set(record: NameRecord): void {
    this.#records.set(idOf(record), record);
  }
}

function idOf({ kind, name }: NameKey): string {
  return `${kind}/${name}`;
}

/** A stand-in record for a name from a store of format 1, which kept no records of names. */
function standInRecord({ kind, name }: NameKey): NameRecord {
  const nothingKnown = { renamedTo: null, traits: null, mask: null, isMaskKept: false };
  return { kind, name, status: "configured", origin: name, ...nothingKnown };
}

function mayBeSame(old: NameRecord, entry: ConfiguredName): boolean {
  return old.kind === entry.kind && (old.traits?.some((one) => entry.traits.includes(one)) ?? true);
}

function renamedOrNew({ kind, name: old }: NameKey, { name }: NameKey): Problem {
  const risk =
    kind === "source"
      ? "take again what that one has taken"
      : "repeat that one's keys, and leave its queued jobs behind";
  return new Problem({
    code: "renamed-or-new",
    status: 422,
    problem: `The ${kind} ${old} has left the configuration, and ${name} is like it. As a new ${kind}, it would ${risk}. Nothing was changed.`,
    mend: `If it was renamed, add "formerly: ${old}" to ${kind}s.${name}. If it is another ${kind}, add "new: true" there.`,
  });
}

function bothHaveHistory({ kind, from, to }: NameChange): Problem {
  return new Problem({
    code: "name-in-use",
    status: 422,
    problem: `The ${kind} ${from} cannot become ${to}, which has a history of its own. Nothing was changed.`,
    mend: `Choose a name that has not been used, or remove formerly from ${kind}s.${to}.`,
  });
}

function routeBusy({ from }: NameChange): Problem {
  return new Problem({
    code: "route-busy",
    status: 409,
    problem: `The route ${from} cannot be renamed while it has a call under way.`,
    mend: "Pause the route, wait until none of its jobs is processing, and try again.",
  });
}
