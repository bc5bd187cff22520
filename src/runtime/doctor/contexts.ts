// What sources and targets are given in place of a service: the configuration, and no way to a store.
import { resolve } from "node:path";
import { Allowances } from "../../core/allowance.ts";
import type { Clock } from "../../core/clock.ts";
import type { SourceContext } from "../../core/source.ts";
import type { TargetContext } from "../../core/target.ts";
import type { Configuration } from "../configuration/schema.ts";
import { createLog } from "../log.ts";
import { snapshotStorage } from "../parts/snapshots.ts";

export interface ProbeContexts {
  ofSource(name: string): SourceContext;
  ofTarget(route: string): TargetContext;
}

export function probeContexts(configuration: Configuration, dataFolder: string, clock: Clock): ProbeContexts {
  const { folder, publicUrl } = configuration;
  const shared = { folder, clock, log: createLog({ write() {} }), allowances: new Allowances(clock) };
  const ownFolders = [resolve(dataFolder), snapshotStorage(configuration, dataFolder).place];
  return {
    ofSource: (name) => ({
      ...shared,
      name,
      ownFolders,
      otherSources: () => [],
      hookUrl: publicUrl && `${publicUrl}/hooks/${name}`,
      accept: refuse,
      ask: refuse,
      hint: refuse,
      eventsFrom: refuse,
    }),
    ofTarget: (route) => ({
      ...shared,
      route,
      origin: route,
      ledger: { claim: refuse, complete: refuse, fail: refuse },
      runsLedger: { reserve: refuse, complete: refuse, fail: refuse },
      journals: { read: refuse, append: refuse, note: refuse },
      isPaused: refuse,
      snapshots: { read: refuse },
      downloads: { issue: refuse },
      subscriber: refuse,
    }),
  };
}

function refuse(): never {
  throw new Error("A probe has no store.");
}
