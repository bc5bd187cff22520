import { Command, InvalidArgumentError, Option } from "commander";
import { soak } from "./soak/run.mjs";
import { withStores } from "./stores/index.mjs";
import { CAN_READ_USAGE } from "./systems/usage.mjs";
import { interruption } from "./waiting.mjs";

const NOTES = `
The exit code is 1 if the counts do not balance, or if memory, handles or disk still rise.
The disk needs about 15 minutes to level off.`;

const command = new Command("node bench/soak.mjs")
  .description("Runs the built service under webhooks, files, polling and faults, on loopback.")
  .option("--minutes <count>", "how long it runs", parseMinutes, 30)
  .addOption(new Option("--store <name>", "the store to soak").choices(["sqlite", "postgres"]).default("sqlite"))
  .addHelpText("after", NOTES)
  .parse();

function parseMinutes(text) {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999.");
  return Number(text);
}

async function soakChosen({ chosen: store }) {
  if (!CAN_READ_USAGE) throw new Error("The soak needs Linux, to read the service's memory and handles.");
  if (store.skipped) throw new Error(`${store.name} cannot be soaked: ${store.skipped}.`);
  const findings = await soak(store, command.opts().minutes * 60_000);
  for (const { summary } of findings) console.log(summary);
  const faults = findings.flatMap((finding) => finding.faults);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  console.log(`On ${store.name}, the counts balance, and memory, handles and disk level off.`);
}

try {
  await withStores(command.opts(), soakChosen);
} catch (error) {
  if (!interruption.aborted) console.error(error.message);
  // After a failure the feeds are still running, and would keep the process alive.
  process.exit(interruption.aborted ? 130 : 1);
}
