import type { Engine } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";
import { EffectRecords } from "./effects.ts";
import { JournalRecords } from "./journals.ts";
import { LedgerRecords } from "./ledger.ts";

export type { LedgerAnswer, LedgerCall } from "../rules/ledger.ts";
export type { EffectFilter, EffectRecord, EffectsInDoubt } from "./effects.ts";
export type { LedgerRecords } from "./ledger.ts";

/** Which effects flows have claimed or had, and what their runs have done so far. */
export type EffectStore = ReturnType<typeof createEffectStore>;

export function createEffectStore(engine: Engine, run: RunCommand) {
  return {
    ledger: new LedgerRecords(engine, run),
    records: new EffectRecords(engine),
    journals: new JournalRecords(engine, run),
  };
}
