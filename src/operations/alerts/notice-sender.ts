import { backoffMs } from "../../core/backoff.ts";
import { DAY_MS, MINUTE_MS } from "../../core/clock.ts";
import type { ClaimedNotice, NoticeResult } from "../../store/monitoring/index.ts";
import { logBackgroundFailure, type TaskContext } from "../periodic-task.ts";
import { type AlertChannel, type ChannelResult, SEND_TIMEOUT_MS } from "./channels.ts";
import { messageOf } from "./message.ts";

export interface NoticeSenderOptions extends TaskContext<"monitoring"> {
  /** The URL at which people reach the console, for the links in a message. */
  consoleUrl(): string;
}

const LEASE_MS = 2 * SEND_TIMEOUT_MS;
const RETRY_BACKOFF = { firstMs: 1_000, maxMs: 2 * MINUTE_MS };
/** A receiver's Retry-After is obeyed up to this limit. */
const MAX_RETRY_AFTER_MS = 15 * MINUTE_MS;
/** Four days, so that a notice outlasts a channel that is broken over a long weekend. */
const GIVE_UP_AFTER_MS = 4 * DAY_MS;
const STORE_RETRY_MS = 5_000;
/** A stop waits this long for a notice that is being sent. An aborted notice is sent again, and may arrive twice. */
const GRACE_MS = 2_000;

/** Sends one channel's queued notices, one at a time, and retries failures. An idle sender has no timer. */
export class NoticeSender {
  readonly #name: string;
  readonly #channel: AlertChannel;
  readonly #options: NoticeSenderOptions;
  #running: Promise<void> | undefined;
  #cancelWait: (() => void) | undefined;
  #isStopping = false;

  constructor(name: string, channel: AlertChannel, options: NoticeSenderOptions) {
    this.#name = name;
    this.#channel = channel;
    this.#options = options;
  }

  /** Delivers whatever is due, in the background. */
  wake(): void {
    if (this.#running || this.#isStopping) return;
    this.#cancelWait?.();
    this.#running = this.#deliverDue().then((againInMs) => {
      this.#running = undefined;
      if (againInMs === undefined || this.#isStopping) return;
      this.#cancelWait = this.#options.clock.after(againInMs, () => this.wake());
    });
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#cancelWait?.();
    const cancelForcedClose = this.#options.clock.after(GRACE_MS, () => void this.#channel.close());
    await this.#running;
    cancelForcedClose();
    await this.#channel.close();
  }

  /** Sends every notice that is due. Gives the time until the next is due, or undefined if none is queued. */
  async #deliverDue(): Promise<number | undefined> {
    const { store, log } = this.#options;
    try {
      while (!this.#isStopping) {
        const next = await store.monitoring.notices.claim(this.#name, LEASE_MS);
        if (!next || "dueInMs" in next) return next?.dueInMs;
        await store.monitoring.notices.settle(next, await this.#deliver(next));
      }
      return undefined;
    } catch (error) {
      logBackgroundFailure(log, "notices", error);
      return STORE_RETRY_MS;
    }
  }

  async #deliver(notice: ClaimedNotice): Promise<NoticeResult> {
    const { store, log, consoleUrl } = this.#options;
    const alert = await store.monitoring.alerts.find(notice.alert_id);
    if (!alert) return { state: "abandoned", error: null };
    const sent = await this.#channel.send(messageOf(notice.uuid, notice.kind, alert, consoleUrl()));
    // A send that `stop` aborted is not the channel's fault, so the notice is due again at once, with no backoff.
    if (!sent.delivered && this.#isStopping) return { state: "pending", error: notice.error, retryInMs: 0 };

    const settlement = settlementOf(notice, sent);
    const fields = { channel: this.#name, alertId: alert.id, detail: sent.error };
    if (settlement.state === "abandoned") log.error(fields, "notice abandoned");
    else if (sent.error !== null && sent.error !== notice.error) log.warn(fields, "notice failed");
    return settlement;
  }
}

function settlementOf(
  { attempts, ageMs }: ClaimedNotice,
  { delivered, error, retryAfterMs = 0 }: ChannelResult,
): NoticeResult {
  if (delivered) return { state: "delivered", error };
  if (ageMs >= GIVE_UP_AFTER_MS) return { state: "abandoned", error };
  const retryInMs = Math.max(backoffMs(RETRY_BACKOFF, attempts), Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
  return { state: "pending", error, retryInMs };
}
