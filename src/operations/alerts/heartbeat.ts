import { z } from "zod";
import { HttpClient } from "../../clients/http/client.ts";
import { urlSetting } from "../../clients/http/url.ts";
import { Problem } from "../../core/problem.ts";
import { duration } from "../../core/settings.ts";
import type { ChannelHealth } from "../../store/monitoring/index.ts";
import { PeriodicTask, type TaskContext } from "../periodic-task.ts";
import { type ChannelResult, extraHeaders, jsonPost, sendRequest } from "./channels.ts";

export const heartbeatSettings = z.strictObject({
  url: urlSetting.describe(
    "The URL of a monitor that raises the alarm when the calls stop. It is treated as a secret.",
  ),
  every: duration
    .refine((ms) => ms >= 1_000, "This is too often. Make it 1s or more.")
    .prefault("1m")
    .describe("The time between two calls."),
  method: z.enum(["POST", "GET"]).default("POST").describe("How to call it."),
  headers: extraHeaders,
});

type HeartbeatSettings = z.output<typeof heartbeatSettings>;

export interface HeartbeatOptions extends TaskContext {
  /** Rejects with a problem if an event could not be stored now. */
  checkReady(): Promise<void>;
}

/**
 * Calls an outside monitor at intervals, for as long as this node can store events. A failed call is not retried, since
 * a late heartbeat would report a state that may have passed.
 */
export class Heartbeat {
  readonly #settings: HeartbeatSettings;
  readonly #options: HeartbeatOptions;
  readonly #client: HttpClient;
  readonly #task: PeriodicTask;
  #health: ChannelHealth = { state: "unused", lastDeliveredAt: null, failingSince: null, error: null };

  constructor(settings: HeartbeatSettings, options: HeartbeatOptions) {
    this.#settings = settings;
    this.#options = options;
    this.#client = new HttpClient(options.clock);
    const work = (stopping: AbortSignal) => this.#beat(stopping);
    this.#task = new PeriodicTask({ name: "heartbeat", everyMs: settings.every, work }, options);
  }

  get health(): ChannelHealth & { everyMs: number } {
    return { ...this.#health, everyMs: this.#settings.every };
  }

  start(): void {
    this.#task.start(0);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#task.stop(), this.#client.close()]);
  }

  async #beat(stopping: AbortSignal): Promise<void> {
    const { clock, log } = this.#options;
    const { delivered, error } = await this.#send();
    if (stopping.aborted) return;
    if (delivered) {
      this.#health = { state: "working", lastDeliveredAt: clock.now(), failingSince: null, error: null };
      return;
    }
    if (error !== this.#health.error) log.warn({ detail: error }, "heartbeat failed");
    this.#health = { ...this.#health, state: "failing", failingSince: this.#health.failingSince ?? clock.now(), error };
  }

  async #send(): Promise<ChannelResult> {
    const { clock, checkReady } = this.#options;
    const { url, method, headers } = this.#settings;
    try {
      await checkReady();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { delivered: false, error: `It is held back. ${error.details.problem}` };
    }
    const beat = { state: "alive", at: new Date(clock.now()).toISOString() };
    const request = method === "GET" ? { ...url, method, headers, body: null } : jsonPost(url, headers, beat);
    return sendRequest(this.#client, clock, request);
  }
}
