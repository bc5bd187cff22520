import { type Command, Option } from "commander";
import type { ApiExplanation } from "../api/endpoints/explain.ts";
import { Payload } from "../core/payload.ts";
import { printable } from "../core/text.ts";
import { apiPost, type ClientOptions, requestJson } from "./client.ts";
import { readInput } from "./files.ts";
import { describeState } from "./jobs.ts";
import { addHeader, examples, parseId, withServiceOptions } from "./options.ts";
import { print, printJson } from "./output.ts";
import { fields } from "./table.ts";

type ApiRouteExplanation = ApiExplanation["routes"][number];

const OUTCOMES: Record<ApiRouteExplanation["verdict"], string> = {
  pass: "would make a job",
  filtered: "would filter it",
  duplicate: "would take it for a duplicate",
  invalid: "would dead-letter it as invalid",
  loop: "would dead-letter it as a loop",
  conflict: "would dead-letter it as a conflict",
};

export function addExplain(program: Command): void {
  const command = program.command("explain");
  withServiceOptions(command)
    .description("show what each gate makes of a sample or a stored event; changes nothing")
    .argument("[source]", "the source's name in the configuration")
    .argument("[file]", "the sample's body, or - for standard input")
    .option("-H, --header <header>", 'a header of the sample, as "Name: value"; can be repeated', addHeader)
    .addOption(
      new Option("--event <seq>", "a stored event, in place of a sample").argParser(parseId).conflicts("header"),
    )
    .addHelpText("after", examples("explain crm account.json", "explain --event 42"))
    .action(async (source: string | undefined, file: string | undefined, options) => {
      if (options.event !== undefined && source === undefined) return explain({ seq: options.event }, options);
      if (options.event !== undefined || !source || !file) {
        return command.error("error: give either a source and a file, or --event");
      }
      const body = new Payload(await readInput(file), null).text();
      await explain({ source, body, headers: options.header }, options);
    });
}

async function explain(request: object, options: ClientOptions): Promise<void> {
  const { explanation } = await import("../api/endpoints/explain.ts");
  const answer = await requestJson(explanation, apiPost(options, "/explain", request));
  if (options.json) printJson(answer);
  else print(describe(answer));
}

function describe(answer: ApiExplanation): string {
  const { source, eventId, type, subject, version, actor } = answer.event;
  const summary = fields({ Source: source, Id: eventId, Type: type, Subject: subject, Version: version, Actor: actor });
  const routes = answer.routes.length > 0 ? answer.routes.map(routeLines) : [["No route takes this source's events."]];
  const paragraphs = [recordedLines(answer), answer.notes, ...routes].map((lines) => lines.map(printable).join("\n"));
  return [summary, ...paragraphs].filter(Boolean).join("\n\n");
}

function recordedLines({ recorded, duplicateOf }: ApiExplanation): string[] {
  if (!recorded) return [];
  if (duplicateOf !== null) return [`Recorded: it repeats event ${duplicateOf}, so it started nothing.`];
  return [
    ...recorded.jobs.map((job) => `Recorded on ${job.route}: job ${job.id}, ${describeState(job)}.`),
    ...recorded.verdicts.map(({ route, verdict, detail }) => `Recorded on ${route}: ${verdict}. ${detail}`),
  ];
}

function routeLines({ route, verdict, gates }: ApiRouteExplanation): string[] {
  return [`Route ${route} ${OUTCOMES[verdict]}.`, ...gates.flatMap(gateLines)];
}

function gateLines({ gate, verdict, detail, comparisons }: ApiRouteExplanation["gates"][number]): string[] {
  return [
    `  ${gate}: ${verdict}. ${detail}`,
    ...comparisons.flatMap(({ test, holds, values }) => [
      `    ${test}: ${holds}`,
      ...values.map(({ name, type, value }) => `      ${name} = ${value && `${value} `}(${type})`),
    ]),
  ];
}
