import { z } from "zod";
import { channelSettings } from "./channels.ts";
import { heartbeatSettings } from "./heartbeat.ts";
import { owner } from "./rule.ts";
import { ruleSettings } from "./rule-types.ts";

const name = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "This name cannot be used. Write up to 64 letters, digits, dashes, underscores and dots, starting with a letter or digit.",
  );

export function alertSettings({ sources, routes }: { sources: readonly string[]; routes: readonly string[] }) {
  return z
    .strictObject({
      channels: z.record(name, channelSettings).default({}).describe("Where notices can go, by name."),
      rules: z
        .record(name, ruleSettings)
        .default({})
        .describe("By name: who is told of what and when, and further things to watch."),
      owner: owner.optional().describe("Who answers for an alert whose rule and route name nobody."),
      heartbeat: heartbeatSettings.optional().describe("A regular call, whose absence shows that Onceflow is down."),
    })
    .superRefine(({ channels, rules }, context) => {
      for (const [name, rule] of Object.entries(rules)) {
        const mustExist = (path: (string | number)[], kind: string, known: readonly string[], given?: string) => {
          if (given === undefined || known.includes(given)) return;
          const mend = known.length > 0 ? `Use one of these: ${known.join(", ")}.` : "Add it to the configuration.";
          const message = `No ${kind} is named "${given}". ${mend}`;
          context.addIssue({ code: "custom", path: ["rules", name, ...path], message });
        };
        mustExist(["source"], "source", sources, rule.source);
        mustExist(["route"], "route", routes, rule.route);
        for (const [at, channel] of (rule.notify ?? []).entries()) {
          mustExist(["notify", at], "channel", Object.keys(channels), channel);
        }
      }
    })
    .prefault({})
    .describe("When to tell whom.");
}

export type AlertSettings = z.output<ReturnType<typeof alertSettings>>;
