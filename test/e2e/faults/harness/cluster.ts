import { temporaryFolder } from "../../../support/folder.ts";
import { spawnService } from "../../../support/process.ts";

/** Runs nodes as processes, named "0", "1" and so on. A node that is down leaves a gap in `nodes`. */
export async function spawnCluster(scene, { size, databaseUrl }) {
  const args = databaseUrl ? ["--database", databaseUrl] : [];
  const folders = Array.from({ length: size }, temporaryFolder);
  const spawnNode = (index) => spawnService(scene.configuration(index), { folder: folders[index], args });
  const nodes = await Promise.all(folders.map((_, index) => spawnNode(index)));

  async function killAndRestart(index) {
    const victim = nodes[index];
    nodes[index] = undefined;
    const ending = await victim.kill("SIGKILL");
    if (ending !== "SIGKILL") throw new Error(`Node ${index} had ended by itself: ${victim.output.stderr}`);
    nodes[index] = await spawnNode(index);
  }
  return { nodes, killAndRestart };
}
