import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withFolder } from "../folder.mjs";
import { RUNNABLE_SHAPES } from "../load/flow-shapes.mjs";
import { atMost, figure, ratio } from "../report/rows.mjs";
import { runCommand } from "../runs/command.mjs";
import { interleave } from "../runs/rounds.mjs";
import { shapeRows } from "./shapes.mjs";

const ITEMS = 5_000;
const GROWTH = 4;

const after = (name) => ({ runAfter: { [name]: ["Succeeded"] } });

/** Each pass makes a call and lengthens a list, which is where a loop's cost would grow with its square. */
function flowOver(items) {
  const pass = {
    Line: { type: "Compose", inputs: { number: "@item()", text: "Line @{item()}" } },
    Post: {
      type: "Http",
      inputs: { method: "POST", uri: "https://erp.example/lines", body: "@outputs('Line')" },
      ...after("Line"),
    },
    Keep: { type: "AppendToArrayVariable", inputs: { name: "posted", value: "@outputs('Line')" }, ...after("Post") },
  };
  const actions = {
    Start: { type: "InitializeVariable", inputs: { variables: [{ name: "posted", type: "array", value: [] }] } },
    Each: { type: "Foreach", foreach: `@range(0, ${items})`, actions: pass, ...after("Start") },
    Count: { type: "Compose", inputs: "@length(variables('posted'))", ...after("Each") },
  };
  return { triggers: { Request: { type: "Request" } }, actions };
}

async function runLoop(items, folder) {
  const file = join(folder, "flow.json");
  await writeFile(file, JSON.stringify(flowOver(items)));
  const { printed, ...usage } = await runCommand("run", file, "--mock", "--json");
  if (printed.actions?.Count.outputs !== items) throw new Error(`The loop did not make ${items} passes.`);
  return usage;
}

export const loop = {
  title: "Loop: a mocked run with three actions for each item, and of large flows of many shapes",

  async run({ rounds, scaled }) {
    const items = scaled(ITEMS);
    const contenders = [0, items, GROWTH * items].map((size) => ({ name: `${size} items`, size }));
    const [empty, some, more] = await withFolder((folder) =>
      interleave({ label: "loop", rounds, contenders, run: ({ size }) => runLoop(size, folder) }),
    );
    // Starting the process costs the same at any size, and would flatter the ratio.
    const net = (runs) => runs.map(({ cpuSeconds }, round) => ({ cpuSeconds: cpuSeconds - empty[round].cpuSeconds }));
    const sizes = [empty, some, more].flatMap((runs, index) => [
      figure({ name: `${contenders[index].name}: time`, unit: "s", runs, field: "seconds" }),
      figure({ name: `${contenders[index].name}: CPU time`, unit: "s", runs, field: "cpuSeconds" }),
      figure({ name: `${contenders[index].name}: most resident memory`, unit: "MB", runs, field: "peakMb" }),
    ]);
    const name = `${GROWTH} times the items: CPU time beyond the empty loop's`;
    const must = atMost(GROWTH * 1.1);
    const growth = ratio({ name, runs: net(more), against: net(some), field: "cpuSeconds", must });
    return [...sizes, growth, ...(await shapeRows(["run", "--mock"], RUNNABLE_SHAPES, rounds))];
  },
};
