import assert from "node:assert";
import type { Deed } from "../../core/audit.ts";
import {
  type Effect,
  type EffectAction,
  type EffectChange,
  type EffectName,
  type EffectPast,
  type Situation,
  statusAt,
} from "../../core/effect.ts";
import type { Lease } from "../../core/job.ts";
import type { Engine, Sql } from "../engine.ts";
import { recordDeed } from "../history/audit.ts";
import { leaseLost } from "../problems.ts";

export interface LedgerCall extends EffectName {
  owner?: string;
  actor: string;
  reason?: string;
  /** The call is refused unless this still runs. */
  lease?: Lease;
  /** Goes into the audit log if the call changes anything. */
  deed?: Deed;
}

/** Gives null to leave an effect as it is. An effect that does not exist must be made, or the call refused. */
export type Rule = (situation: Situation) => EffectChange | null;

type Awaitable<Value> = Value | Promise<Value>;

/** The only writer of effects. */
export class LedgerRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /**
   * Applies a rule, and returns the effect as that leaves it. The write holds only if the effect is still what the
   * rule saw, so of the calls that race one wins, and the rule is asked again for the others.
   */
  change(call: LedgerCall, rule: Rule): Promise<{ effect: Effect; now: number }> {
    return this.#change(call, rule);
  }

  /** As `change`, for a rule that also goes by the effect's past, which is undefined if it has never been claimed. */
  changeByPast(call: LedgerCall, rule: (situation: Situation, past: EffectPast | undefined) => EffectChange | null) {
    return this.#change(call, async (situation, sql) => rule(situation, await readPast(sql, call)));
  }

  #change(call: LedgerCall, rule: (situation: Situation, sql: Sql) => Awaitable<EffectChange | null>) {
    return this.#engine.transact([], async (sql, now) => {
      if (call.lease && !(await isRunning(sql, now, call.lease))) throw leaseLost();
      while (true) {
        const situation = await readSituation(sql, now, call);
        const change = await rule(situation, sql);
        if (!change) {
          assert(situation.effect);
          return { effect: situation.effect, now };
        }
        if (await replace(sql, now, call, situation.effect, change.effect)) {
          await recordChange(sql, situation, call, change);
          return { effect: change.effect, now };
        }
      }
    });
  }
}

async function isRunning(sql: Sql, now: number, { jobId, token }: Lease): Promise<boolean> {
  const job = sql.selectFrom("jobs").select("id").where("id", "=", jobId).where("lease_token", "=", token);
  return (await job.where("lease_until", ">", now).executeTakeFirst()) !== undefined;
}

async function readSituation(sql: Sql, now: number, { scope, key, owner }: LedgerCall): Promise<Situation> {
  const lastAction = sql
    .selectFrom("effect_history")
    .select("action")
    .where((entry) => entry.and({ scope, key }))
    .where("owner", "=", owner ?? null)
    .orderBy("id", "desc")
    .limit(1);
  const row = await sql
    .selectFrom("effects")
    .select(["status", "owner", "result", "claimed_at as claimedAt", "expires_at as expiresAt"])
    .select(lastAction.as("callersLastAction"))
    .where((effect) => effect.and({ scope, key }))
    .$narrowType<{ callersLastAction: EffectAction | null }>()
    .executeTakeFirst();
  if (!row) return { effect: undefined, callersLastAction: null, now };
  const { callersLastAction, ...effect } = row;
  return { effect, callersLastAction, now };
}

async function readPast(sql: Sql, { scope, key, owner }: LedgerCall): Promise<EffectPast | undefined> {
  const history = sql.selectFrom("effect_history").where((entry) => entry.and({ scope, key }));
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

/** Says whether it wrote: it does not if another call has come between. */
async function replace(sql: Sql, now: number, { scope, key }: EffectName, seen: Effect | undefined, next: Effect) {
  const values = { ...claimColumns(next), result: next.result, updated_at: now };
  const write = seen
    ? sql
        .updateTable("effects")
        .set(values)
        .where((effect) => effect.and({ scope, key, ...claimColumns(seen) }))
        .returning("key")
    : sql
        .insertInto("effects")
        .values({ scope, key, ...values })
        .onConflict((conflict) => conflict.doNothing())
        .returning("key");
  return (await write.executeTakeFirst()) !== undefined;
}

function claimColumns({ status, owner, claimedAt, expiresAt }: Effect) {
  return { status, owner, claimed_at: claimedAt, expires_at: expiresAt };
}

async function recordChange(sql: Sql, before: Situation, call: LedgerCall, { action, effect }: EffectChange) {
  const { scope, key, actor, reason, deed } = call;
  const { now } = before;
  const wasInDoubt = before.effect && statusAt(before.effect, now) === "outcome-unknown";
  await sql
    .insertInto("effect_history")
    .values({
      scope,
      key,
      at: now,
      action,
      owner: effect.owner,
      actor,
      detail: reason ?? null,
      was_in_doubt: wasInDoubt ? 1 : null,
    })
    .execute();
  if (deed) await recordDeed(sql, now, deed);
}
