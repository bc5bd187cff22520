import { availableParallelism, cpus } from "node:os";
import { MEASURES } from "./measures/index.mjs";
import { readOptions } from "./options.mjs";
import { renderSection } from "./report/table.mjs";
import { withStores } from "./stores/index.mjs";
import { interruption } from "./waiting.mjs";

const options = readOptions(Object.keys(MEASURES));
const { rounds, scale, only, json } = options;
const machine = { cores: availableParallelism(), cpu: cpus()[0]?.model, node: process.version };
const sections = [];

async function take(measure, bench) {
  const { title, run } = MEASURES[measure];
  const startedAt = performance.now();
  try {
    const rows = await run(bench);
    if (rows.some((row) => row.failed)) process.exitCode = 1;
    return { measure, title, rows, seconds: Math.round((performance.now() - startedAt) / 1_000) };
  } catch (error) {
    interruption.throwIfAborted();
    process.exitCode = 1;
    return { measure, title, failure: error.message };
  }
}

async function takeAll(stores) {
  const bench = {
    rounds,
    stores,
    scaled: (size) => Math.max(10, Math.round(size * scale)),
    wanted: (cases) => cases.filter(({ name }) => only.length === 0 || only.some((text) => name.includes(text))),
  };
  for (const measure of options.measures) {
    const section = await take(measure, bench);
    sections.push(section);
    if (!json) console.log(renderSection(section));
  }
}

if (!json) {
  console.log(`${machine.cores} cores (${machine.cpu}), Node ${machine.node}. Rounds: ${rounds}.`);
  if (scale !== 1) console.log(`Sizes are scaled by ${scale}. The targets are meant for full size.`);
}
try {
  await withStores(options, takeAll);
  if (json) console.log(JSON.stringify({ machine, rounds, scale, sections }, null, 2));
} catch (error) {
  if (!interruption.aborted) throw error;
  process.exitCode = 130;
}
