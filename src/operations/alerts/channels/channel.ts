import type { Clock } from "../../../core/clock.ts";
import type { ProbeResult } from "../../../core/probe.ts";
import type { AlertMessage } from "../message.ts";

/** The time for one attempt on any channel. */
export const SEND_TIMEOUT_MS = 12_000;

export interface ChannelResult {
  delivered: boolean;
  /** A sentence with no secret in it. Beside `delivered`, it tells of recipients who were left out. */
  error: string | null;
  retryAfterMs?: number | undefined;
}

export interface AlertChannel {
  send(message: AlertMessage): Promise<ChannelResult>;
  /** Cuts short what is under way. */
  close(): Promise<void>;
}

/** What a channel's settings are read as. Its secrets stay inside its functions. */
export interface ChannelSettings {
  type: string;
  open(clock: Clock): AlertChannel;
  /** Goes as far as it can without sending anything. */
  probe(clock: Clock, signal: AbortSignal): Promise<ProbeResult>;
}
