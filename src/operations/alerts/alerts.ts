// Runs alerting: evaluates the rules at intervals, fires and clears alerts, and sends their notices.
import type { Concern } from "../../core/concern.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/time-units.ts";
import type { AlertRecord, Health } from "../../store/monitoring/index.ts";
import { ConcernReporter, type ConcernReporterOptions, findConcerns } from "../concerns/concerns.ts";
import type { Refusals } from "../concerns/refusals.ts";
import type { FullVitals } from "../overview.ts";
import { PeriodicTask } from "../periodic-task.ts";
import type { Layout } from "../stats.ts";
import { BUILT_IN_RULES } from "./built-in.ts";
import { type AlertInputs, causesOf, overviewConcernsOf } from "./causes.ts";
import type { AlertChannel, ChannelResult } from "./channels.ts";
import { Heartbeat, type HeartbeatOptions } from "./heartbeat.ts";
import { AlertLifecycle, type AlertLifecycleOptions, responseMsOf } from "./lifecycle.ts";
import { testMessage } from "./message.ts";
import { NoticeSender, type NoticeSenderOptions } from "./notice-sender.ts";
import { type AlertRule, conditionOf, markWatchStart, measure } from "./rule.ts";

export interface AlertsOptions
  extends AlertLifecycleOptions,
    NoticeSenderOptions,
    HeartbeatOptions,
    ConcernReporterOptions {
  store: AlertLifecycleOptions["store"];
  layout: Layout;
  refusals: Refusals;
  vitals(): Promise<FullVitals>;
  /** Throws a problem while events are refused for want of room. */
  checkRoom(): void;
  /** Of the disk that holds the store. Null if that is not this machine's. */
  freeDiskBytes(): number | null;
}

/** The time between two looks. It is the quick one if some rule fires at an age of under a minute. */
const EVERY_MS = { usual: 3_000, quick: 1_000 };
const KEEP_CLEARED_MS = 90 * 24 * HOUR_MS;

/** Makes alerts of the concerns, and runs each channel's courier and the heartbeat. None of them waits for another. */
export class Alerts {
  readonly #options: AlertsOptions;
  readonly #watch: AlertLifecycle;
  readonly #rounds: PeriodicTask;
  readonly #reports: ConcernReporter;
  /** On every node, since the one that sees a trouble need not be the one that fires the alerts. */
  readonly #reporting: PeriodicTask;
  readonly #channels = new Map<string, { type: string; channel: AlertChannel; courier: NoticeSender }>();
  readonly #heartbeat: Heartbeat | undefined;
  #forgotAt = Number.NEGATIVE_INFINITY;

  constructor(options: AlertsOptions) {
    const { rules, channels, heartbeat } = options.settings;
    this.#options = options;
    this.#watch = new AlertLifecycle(options);
    const isQuick = Object.values(rules).some(({ check }) => (check.afterMs ?? MINUTE_MS) < MINUTE_MS);
    const everyMs = isQuick ? EVERY_MS.quick : EVERY_MS.usual;
    const work = (stopping: AbortSignal) => this.#round(stopping);
    this.#rounds = new PeriodicTask({ name: "alerts", everyMs, onOneNode: true, work }, options);
    const blind = options.store.isShared ? diskRuleConcerns(rules) : [];
    const ownConcerns = () => [...blind, ...(this.#heartbeat ? heartbeatConcerns(this.#heartbeat.health) : [])];
    this.#reports = new ConcernReporter({
      ...options,
      localConcerns: () => [...ownConcerns(), ...options.localConcerns()],
    });
    this.#reporting = new PeriodicTask({ name: "concerns", everyMs, work: () => this.#report() }, options);
    for (const [name, { type, open }] of Object.entries(channels)) {
      const channel = open(options.clock);
      this.#channels.set(name, { type, channel, courier: new NoticeSender(name, channel, options) });
    }
    this.#heartbeat = heartbeat && new Heartbeat(heartbeat, options);
  }

  async start(): Promise<void> {
    const { store, layout, settings } = this.#options;
    await markWatchStart(store.monitoring, layout, Object.values(settings.rules));
    this.#rounds.start(0);
    this.#reporting.start(0);
    this.#heartbeat?.start();
  }

  async stop(): Promise<void> {
    const couriers = Array.from(this.#channels.values(), ({ courier }) => courier.stop());
    await Promise.all([this.#rounds.stop(), this.#reporting.stop(), this.#heartbeat?.stop(), ...couriers]);
    // A store that is out of reach is no reason for a stop to fail.
    await this.#options.refusals.sync().catch(() => {});
  }

  /** The overview's lines. */
  async concerns(vitals: FullVitals): Promise<Concern[]> {
    const situation = await this.#situation(vitals, await this.#options.store.monitoring.alerts.firing());
    return overviewConcernsOf(causesOf(this.#options.settings.rules, situation), situation);
  }

  /** Those that are written, then the built-in ones. */
  async rules() {
    const { store, settings } = this.#options;
    const firing = (await store.monitoring.alerts.firing()).flatMap(({ rule, rules = [rule] }) => rules);
    const shown = (name: string, rule: AlertRule, alerts: string[]) => ({
      name,
      type: rule.type,
      source: rule.source ?? null,
      route: rule.route ?? null,
      condition: conditionOf(rule),
      needsAction: rule.needsAction,
      owner: rule.owner ?? (isAboutRoutes(rule) ? null : (settings.owner ?? null)),
      respondWithinMs: responseMsOf(rule),
      notify: rule.notify ?? [...this.#channels.keys()],
      firing: alerts.length,
    });
    return [
      ...Object.entries(settings.rules).map(([name, rule]) =>
        shown(
          name,
          rule,
          firing.filter((one) => one === name),
        ),
      ),
      ...Object.entries(BUILT_IN_RULES).map(([kind, rule]) =>
        shown(
          `${kind}:*`,
          rule,
          firing.filter((one) => one.startsWith(`${kind}:`)),
        ),
      ),
    ];
  }

  async channels() {
    const { notices } = this.#options.store.monitoring;
    const pending = await notices.pending();
    const items = [];
    for (const [name, { type }] of this.#channels) {
      items.push({ name, type, pending: pending.get(name) ?? 0, ...(await notices.health(name)) });
    }
    return { items, heartbeat: this.#heartbeat?.health ?? null };
  }

  /** Sends one message past the channel's queue, and waits for the result. Undefined if there is no such channel. */
  async test(name: string): Promise<ChannelResult | undefined> {
    const { store, consoleUrl } = this.#options;
    const sent = await this.#channels.get(name)?.channel.send(testMessage(name, consoleUrl()));
    if (sent) await store.monitoring.notices.tested(name, sent.error);
    return sent;
  }

  async #report(): Promise<void> {
    await this.#reports.report();
    await this.#options.refusals.sync();
  }

  async #situation(vitals: FullVitals, firing: AlertRecord[]): Promise<AlertInputs> {
    const { store, settings, refusals, checkRoom, freeDiskBytes } = this.#options;
    const concerns = await findConcerns({ store, refusals, checkRoom, reports: this.#reports }, vitals);
    if (this.#channels.size === 0) concerns.push(NO_CHANNEL);
    for (const name of this.#channels.keys()) {
      concerns.push(...channelConcerns(name, await store.monitoring.notices.health(name)));
    }
    const reading = await measure(store.monitoring, Object.values(settings.rules), vitals.now, freeDiskBytes);
    return { vitals, reading, concerns, firing: new Map(firing.map((alert) => [alert.key, alert])) };
  }

  async #round(stopping: AbortSignal): Promise<void> {
    const { store, clock, settings } = this.#options;
    // Read first, so that no alert is cleared by a reading which is older than it.
    const firing = await store.monitoring.alerts.firing();
    const vitals = await this.#options.vitals();
    const situation = await this.#situation(vitals, firing);
    // A reload may have put other rules in force meanwhile.
    if (stopping.aborted) return;
    await this.#watch.follow(causesOf(settings.rules, situation), situation);
    await this.#reports.sweep(vitals);

    for (const name of (await store.monitoring.notices.pending()).keys()) {
      if (stopping.aborted) return;
      const courier = this.#channels.get(name)?.courier;
      if (courier) courier.wake();
      else await store.monitoring.notices.abandon(name, "Its channel is no longer in the configuration.");
    }

    if (clock.elapsed() - this.#forgotAt < HOUR_MS) return;
    while (await store.monitoring.alerts.forget(KEEP_CLEARED_MS)) if (stopping.aborted) return;
    this.#forgotAt = clock.elapsed();
  }
}

function isAboutRoutes({ type, check }: AlertRule): boolean {
  return check.about === "route" || ["dead-letters", "loop", "paused", "failing", "stuck", "stalled"].includes(type);
}

export const NO_CHANNEL: Concern = {
  kind: "signal",
  id: "no-channel",
  needsAction: true,
  text: "There is no alert channel, so nobody is told when something goes wrong. Add one under alerts.channels.",
  since: null,
};

export const channelId = (name: string) => `channel/${name}`;

export function channelConcerns(name: string, health: Health): Concern[] {
  return healthConcerns(channelId(name), `The alert channel ${name}`, health);
}

export function heartbeatConcerns(health: Health): Concern[] {
  return healthConcerns("heartbeat", "The heartbeat", health);
}

/** For a store whose disk cannot be seen. Whoever wrote such a rule takes the disk to be watched. */
export function diskRuleConcerns(rules: Record<string, { type: string }>): Concern[] {
  return Object.entries(rules).flatMap(([name, { type }]) => {
    const text = `The alert rule ${name} never fires, as Onceflow cannot see PostgreSQL's disk. Watch that by other means, and remove the rule.`;
    return type === "disk" ? { kind: "signal", id: `rule/${name}`, needsAction: true, text, since: null } : [];
  });
}

function healthConcerns(id: string, what: string, { state, error, failingSince }: Health): Concern[] {
  if (state !== "failing") return [];
  return [{ kind: "signal", id, needsAction: true, text: `${what} is failing. ${error}`, since: failingSince }];
}
