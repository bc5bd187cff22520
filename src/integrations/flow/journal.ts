import assert from "node:assert";
import { mayPointToResult } from "../../core/call-end.ts";
import type { Lease } from "../../core/job.ts";
import type { Journals } from "../../core/journal.ts";
import { isSuccess, paced, type Work } from "../../wdl/interpreter/index.ts";
import type { BeginningEntry, CompletionEntry, JournalEntry, SavedAnswer } from "./entries.ts";
import { StepSlices } from "./slices.ts";

const CHARACTERS_PER_STEP = 16;

/** Offers a request to the store until that answers. */
export type StoreRetry = <Result>(request: () => Promise<Result>) => Promise<Result>;

/** A run from one beginning on. Reprocessing a run that has ended makes another. */
export interface RunHistory {
  beginning: BeginningEntry;
  completions: CompletionEntry[];
  /** The job that last took it on. */
  jobId: number;
  hasEnded: boolean;
  /** Since its last turn or takeover. */
  resumptions: number;
}

/** A call in doubt that stopped the run has no turn. */
export function mayHaveHadEffects({ hasEnded, completions: turns }: RunHistory): boolean {
  return !hasEnded || turns.some(({ call }) => call?.isEffect && (call.isInDoubt || indicatesEffect(call.answer)));
}

function indicatesEffect(answer: SavedAnswer): boolean {
  return isSuccess(answer) || (answer.kind === "reply" && mayPointToResult(answer.statusCode));
}

/** One job's journal, as it was read under a lease and has been added to since. */
export class FlowJournal {
  /** The latest is last. */
  readonly histories: RunHistory[] = [];
  readonly #store: Journals;
  readonly #lease: Lease;
  readonly #insist: StoreRetry;
  #notes = new Map<string, string>();
  #length = 0;

  constructor(store: Journals, lease: Lease, insist: StoreRetry) {
    this.#store = store;
    this.#lease = lease;
    this.#insist = insist;
  }

  async read(): Promise<void> {
    const { entries, notes } = await this.#insist(() => this.#store.read(this.#lease));
    await paced(this.#takeAll(entries), new StepSlices());
    this.#notes = notes;
  }

  /** One at a time. */
  async append(entry: JournalEntry): Promise<void> {
    await this.#insist(() => this.#store.append(this.#lease, this.#length, JSON.stringify(entry)));
    this.#take(entry);
  }

  writeNote(name: string, value: unknown): Promise<void> {
    return this.#insist(() => this.#store.note(this.#lease, name, JSON.stringify(value)));
  }

  /** As it was when the journal was read. */
  readNote<Value>(name: string): Value | undefined {
    const text = this.#notes.get(name);
    return text === undefined ? undefined : JSON.parse(text);
  }

  *#takeAll(entries: string[]): Work<void> {
    for (const text of entries) {
      this.#take(JSON.parse(text));
      yield text.length / CHARACTERS_PER_STEP;
    }
  }

  #take(entry: JournalEntry): void {
    this.#length++;
    if (entry.type === "beginning") {
      this.histories.push({ beginning: entry, completions: [], jobId: entry.jobId, hasEnded: false, resumptions: 0 });
    }
    const play = this.histories.at(-1);
    assert(play, "A journal opens with a beginning.");
    play.resumptions = entry.type === "resumption" ? play.resumptions + 1 : 0;
    if (entry.type === "turn") play.completions.push(entry);
    if (entry.type === "takeover") play.jobId = entry.jobId;
    if (entry.type === "end") play.hasEnded = true;
  }
}
