import { objectAt, textAt } from "../../wdl/definitions/values.ts";
import { isSet, routesOf, sourcesFeeding, sourcesOf } from "../configuration/written.ts";
import type { ConfigurationRule } from "./rule.ts";

export const noAlertChannel: ConfigurationRule = {
  id: "no-alert-channel",
  topic: "configuration",
  severity: "warning",
  title: "Alerts that reach nobody",
  why: "Dead letters and paused routes wait until someone happens to open the console.",
  *find({ settings }) {
    if (Object.keys(objectAt(settings, "alerts", "channels")).length > 0) return;
    yield {
      at: ["alerts"],
      message: "No channel is set, so no alert is sent to anyone.",
      mend: "Add a Teams, e-mail or webhook channel.",
      paste: `alerts:\n  channels:\n    ops: { type: teams, url: "\${TEAMS_URL}" }`,
    };
  },
};

export const noSilenceRule: ConfigurationRule = {
  id: "no-silence-rule",
  topic: "configuration",
  severity: "note",
  title: "A source whose silence goes unnoticed",
  why: "A sender that has stopped causes no error. Only the lack of events shows it.",
  *find(written) {
    const rules = Object.values(objectAt(written.settings, "alerts", "rules"));
    const silences = rules.filter((rule) => textAt(rule, "type") === "silence");
    if (silences.some((rule) => !isSet(rule, "source", "route"))) return;

    const routes = routesOf(written).filter(([name]) => silences.some((rule) => textAt(rule, "route") === name));
    const watched = [
      ...silences.map((rule) => textAt(rule, "source")),
      ...routes.flatMap(([, route]) => sourcesFeeding(route, written).map(([name]) => name)),
    ];
    for (const [name] of sourcesOf(written)) {
      if (watched.includes(name)) continue;
      yield {
        at: ["sources", name],
        message: `No alert is raised if the source ${name} falls silent.`,
        mend: "Add a rule under alerts.rules, with the longest gap that is normal.",
        paste: `${name}-silent: { type: silence, source: ${name}, after: 1h }`,
      };
    }
  },
};
