// The program that a handler's process runs.
import { Worker } from "node:worker_threads";
import { sendToParent } from "./channel.ts";
import { describeError } from "./errors.ts";
import { loadModule } from "./load.ts";
import { serve } from "./serve.ts";

const [file = "", cacheFolder] = process.argv.slice(2);

new Worker(new URL("./watchdog.js", import.meta.url));

// A service manager such as systemd signals child processes too. This one ignores the signal, so that its job can
// finish. Onceflow then ends it.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
// Node would print an uncaught error, which can quote a payload. It is sent to Onceflow instead, which stores it and
// kills this process.
process.on("uncaughtException", (error) => sendToParent({ type: "crashed", error: describeError(error) }));

const loaded = await loadModule(file, cacheFolder);
if (typeof loaded === "function") serve(loaded);
else sendToParent({ type: "not-loaded", failure: loaded });
