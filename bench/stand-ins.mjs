// The tests' stand-ins are TypeScript, and ask vitest to close them. Here jiti loads them, and the run closes them.
import { once } from "node:events";
import { createJiti } from "jiti";

const cleanUps = [];

/** Has `cleanUp` called at the end of the run that is under way. */
export function afterRun(cleanUp) {
  cleanUps.push(cleanUp);
}

/** Has an HTTP server listen until the run ends, and gives its URL. */
export async function serveForRun(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterRun(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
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
