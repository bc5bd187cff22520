import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withFolder } from "../folder.mjs";
import { atMost, figure, ratio } from "../report/rows.mjs";
import { runCommand } from "../runs/command.mjs";
import { interleave } from "../runs/rounds.mjs";

const ACTIONS = 600;
const GROWTH = 4;

/** The rows of a command that reads exported flows, for each shape of export at two sizes. */
export async function shapeRows([command, ...flags], shapes, rounds) {
  const rows = [];
  for (const [shape, make] of Object.entries(shapes)) {
    const [small, large] = await withFolder(async (folder) => {
      const contenders = [ACTIONS, GROWTH * ACTIONS].map((size) => ({
        name: String(size),
        size,
        file: join(folder, `${size}.json`),
      }));
      for (const { size, file } of contenders) await writeFile(file, JSON.stringify(make(size)));
      const run = async ({ file }) => {
        const { printed, ...usage } = await runCommand(command, file, ...flags, "--json");
        if (printed.errors?.length > 0) throw new Error(`${shape}: ${printed.errors[0].message}`);
        return usage;
      };
      return interleave({ label: `${command}, ${shape}`, rounds, contenders, run });
    });
    const name = `${GROWTH * ACTIONS} actions as ${shape}`;
    rows.push(
      figure({ name: `${name}: CPU time`, unit: "s", runs: large, field: "cpuSeconds" }),
      ratio({
        name: `Against ${ACTIONS}: CPU time`,
        runs: large,
        against: small,
        field: "cpuSeconds",
        must: atMost(GROWTH),
      }),
      ratio({ name: `Against ${ACTIONS}: memory`, runs: large, against: small, field: "peakMb", must: atMost(GROWTH) }),
    );
  }
  return rows;
}
