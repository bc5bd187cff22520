import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withFolder } from "../folder.mjs";
import { FLOW_SHAPES } from "../load/flow-shapes.mjs";
import { atMost, figure, ratio, under } from "../report/rows.mjs";
import { runCheck } from "../runs/check.mjs";
import { interleave } from "../runs/rounds.mjs";
import { shapeRows } from "./shapes.mjs";

const FLOWS = process.env.ONCEFLOW_FLOWS ?? fileURLToPath(new URL("../../../shared/corpus/flows", import.meta.url));
const COPIES = 10;

export const check = {
  title: "Check: a folder of exported flows, ten copies of it, and large flows of many shapes",
  run: async ({ rounds }) => [...(await folderRows(rounds)), ...(await shapeRows(["check"], FLOW_SHAPES, rounds))],
};

async function folderRows(rounds) {
  if (!existsSync(FLOWS)) return [{ name: "check", skipped: "ONCEFLOW_FLOWS names no folder of exported flows" }];
  const [one, ten] = await withFolder(async (copies) => {
    for (let copy = 0; copy < COPIES; copy++) await cp(FLOWS, join(copies, String(copy)), { recursive: true });
    const contenders = [
      { name: "one copy", folder: FLOWS },
      { name: "ten copies", folder: copies },
    ];
    return interleave({ label: "check", rounds, contenders, run: ({ folder }) => runCheck(folder) });
  });
  for (const field of ["flows", "findings"]) {
    if (ten[0][field] !== COPIES * one[0][field]) throw new Error(`Ten copies did not give ten times the ${field}.`);
  }
  return [
    figure({ name: `${one[0].flows} flows: time`, unit: "s", runs: one, field: "seconds", must: under(5) }),
    figure({ name: "CPU time", unit: "s", runs: one, field: "cpuSeconds" }),
    figure({ name: "Most resident memory", unit: "MB", runs: one, field: "peakMb" }),
    ratio({ name: "Ten copies: time", runs: ten, against: one, field: "seconds", must: atMost(11) }),
    ratio({ name: "Ten copies: CPU time", runs: ten, against: one, field: "cpuSeconds" }),
    figure({ name: "Ten copies: most resident memory", unit: "MB", runs: ten, field: "peakMb" }),
  ];
}
