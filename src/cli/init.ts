import type { Command } from "commander";
import { systemClock } from "../core/clock.ts";
import { PACKAGE_ROOT } from "../core/package.ts";
import { writeNewFile } from "./files.ts";
import { configOption, examples } from "./options.ts";
import { print } from "./output.ts";

interface InitOptions {
  config: string;
  from?: string;
  flow?: string;
}

const EDITOR_SCHEMA = new URL("onceflow.schema.json", PACKAGE_ROOT);

const HEADER = `# yaml-language-server: $schema=${EDITOR_SCHEMA}
# Secrets come from the environment. "onceflow validate" checks this file.
`;

const STARTER = `${HEADER}
sources:
  crm: # Senders POST to /hooks/crm.
    type: webhook
    # A sender proves itself with "Authorization: Bearer <secret>". For one that signs its requests, change
    # the type to standard-webhooks, svix, github, stripe, shopify, slack or hmac.
    auth: { type: token, secrets: ["\${WEBHOOK_SECRET}"] }
    # Repeats are known by the sender's event id. Say where that is, if not in eventId or a usual header:
    # id: "@triggerBody()?['notificationId']"

routes:
  flow:
    source: crm
    # A trigger condition from the designer works as it is:
    # when: "@equals(triggerBody()?['eventType'], 'invoice.approved')"
    # Run once for each version of a record, however many events announce it:
    # key: "@concat(triggerBody()?['entityId'], ':', string(triggerBody()?['version']))"
    concurrency: 5
    target: { type: http, url: "\${FLOW_URL}" }

# Until there is a channel, the overview says that nobody is told of trouble. The other types are webhook and email.
# alerts:
#   channels:
#     ops: { type: teams, url: "\${TEAMS_URL}" }
`;

const NEXT_STEPS = `Set two environment variables:
  WEBHOOK_SECRET  a long random text, which you also give to the sender
  FLOW_URL        the URL of your flow's "When an HTTP request is received" trigger

Then run "onceflow serve", and try it from another terminal with "onceflow send crm".`;

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a configuration to start from")
    .addOption(configOption())
    .option("--from <export>", "draft the source and route that would guard this flow: a zip, a JSON file or a folder")
    .option("--flow <name>", "which flow, where the export holds several")
    .addHelpText(
      "after",
      examples("init", "init --config staging.yaml", 'init --from solution.zip --flow "Approve order"'),
    )
    .action(({ config, from, flow }: InitOptions, command: Command) => {
      if (from !== undefined) return initFrom(config, from, flow);
      if (flow !== undefined) command.error("error: --flow needs --from");
      return init(config);
    });
}

async function init(config: string): Promise<void> {
  await writeNewFile(config, STARTER);
  print(`Wrote ${config}.\n\n${NEXT_STEPS}`);
}

async function initFrom(config: string, path: string, name: string | undefined): Promise<void> {
  const { draftFor, readFlowToDraft } = await import("../runtime/init/draft.ts");
  const { text, variables, steps } = draftFor(await readFlowToDraft(path, name), new Date(systemClock.now()));
  await writeNewFile(config, `${HEADER}\n${text}`);
  const width = Math.max(...variables.map((variable) => variable.name.length));
  print(`Wrote ${config}. It is a draft: read it before you use it.\n\nSet these environment variables:`);
  for (const variable of variables) print(`  ${variable.name.padEnd(width)}  ${variable.meaning}`);
  print("\nThen:");
  for (const [index, step] of [...steps, 'Run "onceflow doctor", and then "onceflow serve".'].entries()) {
    print(`  ${index + 1}. ${step}`);
  }
}
