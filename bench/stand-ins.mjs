// The tests' stand-ins are TypeScript, and ask vitest to close them. Here jiti loads them, and the run closes them.
import { createJiti } from "jiti";

const cleanUps = [];

/** Has `cleanUp` called at the end of the run that is under way. */
export function afterRun(cleanUp) {
  cleanUps.push(cleanUp);
}

const jiti = createJiti(import.meta.url, { virtualModules: { vitest: { onTestFinished: afterRun } } });

export function importFromTests(path) {
  return jiti.import(`../test/${path}`);
}

export async function withStandIns(run) {
  try {
    return await run();
  } finally {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }
}
