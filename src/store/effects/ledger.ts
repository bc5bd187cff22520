import type { Deed } from "../../core/audit.ts";
import type { EffectAction, EffectName, EffectPast } from "../../core/effect.ts";
import type { Engine, Sql } from "../engine.ts";
import { writeAuditEntry } from "../history/audit.ts";
import type { RunCommand } from "../rules/index.ts";
import type { Finding, LedgerAnswer, LedgerCall } from "../rules/ledger.ts";

/** The only writer of effects. */
export class LedgerRecords {
  readonly #engine: Engine;
  readonly #run: RunCommand;

  constructor(engine: Engine, run: RunCommand) {
    this.#engine = engine;
    this.#run = run;
  }

  /** An owner's call. It shares the queue's commit, in which the calls on one effect take turns. */
  change(call: LedgerCall): Promise<LedgerAnswer> {
    return this.#run("changeEffect", call);
  }

  /** An operator's finding, which also goes by the effect's past. If it changes anything, it is audited. */
  settle(name: EffectName, finding: Finding, deed: Deed): Promise<LedgerAnswer> {
    return this.#engine.changeQueue([], async (sql, now, run) => {
      const step = { to: "settle", finding, past: await readPast(sql, name, finding.owner) } as const;
      const answer = await run("changeEffect", { ...name, actor: deed.actor, reason: deed.reason, step });
      if (answer.isChanged) await writeAuditEntry(sql, now, deed);
      return answer;
    });
  }
}

async function readPast(sql: Sql, name: EffectName, owner: string | undefined): Promise<EffectPast | undefined> {
  const history = sql.selectFrom("effect_history").where((entry) => entry.and(name));
  const latest = await history
    .select(["action", "actor", "at"])
    .orderBy("id", "desc")
    .limit(1)
    .$narrowType<{ action: EffectAction }>()
    .executeTakeFirst();
  const { claims, doubts } = await history
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere("action", "in", ["claimed", "extended"]).as("claims"),
      fn.count<number>("was_in_doubt").as("doubts"),
    ])
    .where((entry) => entry.and({ owner }))
    .executeTakeFirstOrThrow();
  return latest && { ownersClaims: claims, wasInDoubt: doubts > 0, latest };
}
