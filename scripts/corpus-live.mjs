// Counts the exported flows kept beside the repository whose every action can run live, given credentials:
// `npm run build && node scripts/corpus-live.mjs`. It calls nothing.
import { fileURLToPath } from "node:url";
import { liveSettings } from "../dist/integrations/flow/live/settings.js";
import { unsupportedIn } from "../dist/integrations/flow/live/support.js";
import { withChildFlows } from "../dist/wdl/definitions/child-flows.js";
import { importFlows } from "../dist/wdl/import/index.js";

const FOLDER = process.argv[2] ?? fileURLToPath(new URL("../../shared/corpus/flows/", import.meta.url));
const MOST_LISTED = 10;

const { flows } = await importFlows([FOLDER]);

/** What keeps a flow, or a child flow that was exported with it, from running live. */
function lacksOf(flow) {
  const others = flows.filter(({ group }) => group === flow.group);
  const lacks = unsupportedIn(withChildFlows(flow, others), liveSettings.parse({}))
    .filter(({ kind }) => kind === "unsupported")
    .map(({ step }) => step.operation?.connector ?? `action of type ${step.writtenType}`);
  return new Set(lacks);
}

for (const origin of ["power-automate", "logic-apps"]) {
  const all = flows.filter((flow) => flow.origin === origin).map(lacksOf);
  const live = all.filter(({ size }) => size === 0).length;
  console.log(`${origin}: ${live} of ${all.length} flows can run live (${Math.round((100 * live) / all.length)}%)`);
  const counts = [...new Set(all.flatMap((lacks) => [...lacks]))].map((name) => {
    const held = all.filter((lacks) => lacks.has(name));
    return { name, held: held.length, alone: held.filter(({ size }) => size === 1).length };
  });
  for (const { name, held, alone } of counts.sort((a, b) => b.held - a.held).slice(0, MOST_LISTED)) {
    console.log(`  ${name} holds back ${held}, and is all that holds back ${alone}`);
  }
}
process.exitCode = flows.length === 0 ? 1 : 0;
