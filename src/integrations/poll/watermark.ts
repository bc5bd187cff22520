import type { Clock } from "../../core/clock.ts";
import { asName, type Json } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { TimeSlice } from "../../core/time-slice.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { TICKS_PER, ticksAt } from "../../wdl/expressions/time/timestamp.ts";
import { readInstant, writeInstant } from "../../wdl/rows/instant.ts";
import { evaluate, scopeOf } from "./evaluate.ts";
import { withParameter } from "./paging.ts";
import type { PollSettings } from "./settings.ts";

type Settings = NonNullable<PollSettings["watermark"]>;

/** Both are digits: ticks, or the API's own numbers. */
export interface Marks {
  /** Everything up to here has been stored. */
  settled?: string | undefined;
  /** The highest value that any read has met. */
  reached?: string | undefined;
}

/** The watermark during one read. It moves by what the items say, since the API's clock need not agree with ours. */
export class Watermark {
  readonly #settings: Settings;
  readonly #before: Marks;
  readonly #clock: Clock;
  #highest: bigint | undefined;
  #filledPages = 0;
  #hasReadValue = false;

  constructor(settings: Settings, before: Marks, clock: Clock) {
    this.#settings = settings;
    this.#before = before;
    this.#clock = clock;
    this.#highest = before.reached === undefined ? undefined : BigInt(before.reached);
  }

  /** Makes the URL ask only for what lies above the mark, less the overlap. */
  narrow(url: string): string {
    const { parameter, as, overlap } = this.#settings;
    if (this.#before.settled === undefined) return url;
    const back = typeof overlap === "bigint" ? overlap : BigInt(overlap) * TICKS_PER.millisecond;
    const mark = BigInt(this.#before.settled);
    const from = mark > back ? mark - back : 0n;
    const watermark = typeof overlap === "bigint" ? readJson(String(from)) : writeInstant(from).replace(/\.\d+/, "");
    const scope = { ...scopeOf(null, this.#clock), variables: { watermark } };
    return withParameter(url, parameter, toText(evaluate("watermark.as", as, scope)));
  }

  async pass(rows: Json[]): Promise<void> {
    if (rows.length > 0) this.#filledPages++;
    // One item dated next year would otherwise hide every change until then.
    const latest = typeof this.#settings.overlap === "bigint" ? undefined : ticksAt(this.#clock.now());
    const slice = new TimeSlice(this.#clock);
    for (const row of rows) {
      if (slice.isOver) await slice.rest();
      const value = this.#valueOf(row);
      if (value === undefined) continue;
      this.#hasReadValue = true;
      if (value <= (latest ?? value) && value > (this.#highest ?? -1n)) this.#highest = value;
    }
  }

  /** The marks after a whole read. Throws a problem if it met items, and none had a value. */
  end(): Marks {
    if (this.#filledPages > 0 && !this.#hasReadValue) throw noValue();
    const reached = this.#highest?.toString();
    // Items can slip between pages as others change. So the mark passes them only once a second read has covered them.
    return { settled: this.#filledPages > 1 ? this.#before.reached : reached, reached };
  }

  /** An item without one is still an event. It only does not move the mark. */
  #valueOf(row: Json): bigint | undefined {
    try {
      const text = asName(this.#settings.value.evaluate(scopeOf(row, this.#clock))) ?? "";
      if (typeof this.#settings.overlap !== "bigint") return readInstant(text);
      return /^\d{1,40}$/.test(text) ? BigInt(text) : undefined;
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  }
}

function noValue(): Problem {
  return new Problem({
    code: "watermark-unreadable",
    problem: "The watermark.value setting gave nothing usable for any item, so the watermark cannot move.",
    mend: "Make it give an ISO 8601 time. For whole numbers, write overlap as a number.",
  });
}
