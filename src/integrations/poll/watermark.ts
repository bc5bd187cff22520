import type { Clock } from "../../core/clock.ts";
import { asName, type Json } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { TimeSlice } from "../../core/time-slice.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { TICKS_PER, ticksAt } from "../../wdl/expressions/time/timestamp.ts";
import { readInstant, writeInstant } from "../../wdl/rows/versions.ts";
import { withParameter } from "./list.ts";
import { evaluateSetting, type PollSettings, scopeOf } from "./settings.ts";

type WatermarkSettings = NonNullable<PollSettings["watermark"]>;

/** Stored in the cursor. Each value is a whole number in digits: a time in .NET ticks, or the API's own number. */
export interface WatermarkState {
  /** Every item up to this value has been stored. */
  settled?: string | undefined;
  /** The highest value that any read has met. */
  reached?: string | undefined;
}

/**
 * Lets one read ask only for the items that changed lately. The watermark moves by the values in the items, and not by
 * our clock, which need not agree with the API's.
 */
export class Watermark {
  readonly #settings: WatermarkSettings;
  readonly #before: WatermarkState;
  readonly #clock: Clock;
  /** Whether the values are times, and not the API's own numbers. */
  readonly #isTime: boolean;
  #highest: bigint | undefined;
  #nonEmptyPages = 0;
  #hasReadValue = false;

  constructor(settings: WatermarkSettings, before: WatermarkState, clock: Clock) {
    this.#settings = settings;
    this.#before = before;
    this.#clock = clock;
    this.#isTime = typeof settings.overlap !== "bigint";
    this.#highest = before.reached === undefined ? undefined : BigInt(before.reached);
  }

  /** Makes the URL ask only for the items above the watermark, less the overlap. */
  narrow(url: string): string {
    const { parameter, as, overlap } = this.#settings;
    if (this.#before.settled === undefined) return url;

    const back = this.#isTime ? BigInt(overlap) * TICKS_PER.millisecond : BigInt(overlap);
    const settled = BigInt(this.#before.settled);
    const from = settled > back ? settled - back : 0n;
    const watermark = this.#isTime ? writeInstant(from).replace(/\.\d+/, "") : readJson(String(from));
    const scope = { ...scopeOf(null, this.#clock), variables: { watermark } };
    return withParameter(url, parameter, toText(evaluateSetting("watermark.as", as, scope)));
  }

  async addPage(rows: Json[]): Promise<void> {
    if (rows.length > 0) this.#nonEmptyPages++;
    // A time in the future is ignored: one item dated next year would otherwise hide every change until then.
    const latest = this.#isTime ? ticksAt(this.#clock.now()) : undefined;
    const slice = new TimeSlice(this.#clock);
    for (const row of rows) {
      if (slice.isOver) await slice.rest();
      const value = this.#valueOf(row);
      if (value === undefined) continue;
      this.#hasReadValue = true;
      if (value <= (latest ?? value) && value > (this.#highest ?? -1n)) this.#highest = value;
    }
  }

  /** The state to store once every page has been read. Throws a problem if there were items, and none had a value. */
  end(): WatermarkState {
    if (this.#nonEmptyPages > 0 && !this.#hasReadValue) throw noUsableValue();
    const reached = this.#highest?.toString();
    // A read of several pages can miss an item that moves between pages meanwhile. So the watermark then advances only
    // to what the previous read reached, and the next read covers this one's items again.
    return { settled: this.#nonEmptyPages > 1 ? this.#before.reached : reached, reached };
  }

  /** A row without a usable value still becomes an event, but does not move the watermark. */
  #valueOf(row: Json): bigint | undefined {
    try {
      const text = asName(this.#settings.value.evaluate(scopeOf(row, this.#clock))) ?? "";
      if (this.#isTime) return readInstant(text);
      return /^\d{1,40}$/.test(text) ? BigInt(text) : undefined;
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  }
}

function noUsableValue(): Problem {
  return new Problem({
    code: "watermark-unreadable",
    problem: "The watermark.value setting gave nothing usable for any item, so the watermark cannot move.",
    mend: "Make it give an ISO 8601 time. For whole numbers, write overlap as a number.",
  });
}
