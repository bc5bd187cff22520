import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withFolder } from "../folder.mjs";
import { withStandIns } from "../stand-ins.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";
import { trial } from "./trial.mjs";

/**
 * A trial of Onceflow with a configuration of its own. `setUp({ folder, sink, onFault })` gives the `configuration`,
 * and anything else that `run` needs. `run` also gets what a trial gives, and its `start` waits for the service to listen.
 */
export function withScenario({ store, setUp, ...expected }, run) {
  return withFolder((folder) => {
    const file = join(folder, "onceflow.yaml");
    async function play({ start, port, ...parts }) {
      const { configuration, ...prepared } = await setUp({ folder, ...parts });
      const usual = { publicUrl: `http://127.0.0.1:${port}`, snapshots: { type: "folder", path: "./snapshots" } };
      await writeFile(file, JSON.stringify({ ...usual, ...configuration }));
      async function startListening() {
        const service = start();
        await service.listening();
        return service;
      }
      return run({ ...parts, ...prepared, folder, start: startListening });
    }
    return withStandIns(() => trial({ system: onceflowOn(store, file), ...expected }, play));
  });
}
