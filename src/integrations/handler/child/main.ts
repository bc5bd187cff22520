// The program that a handler's process runs.
import { Worker } from "node:worker_threads";
import { sendToParent } from "./channel.ts";
import { describeError } from "./errors.ts";
import { loadModule } from "./load.ts";
import { serve } from "./serve.ts";

const [file = "", cacheFolder] = process.argv.slice(2);

new Worker(new URL("./watchdog.js", import.meta.url));

// A service manager signals every process of a service. This one ignores that: Onceflow ends it once its job is done.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
// Node would print the error, which can quote a payload. Instead, Onceflow stores it and kills this process.
process.on("uncaughtException", (error) => sendToParent({ type: "crashed", error: describeError(error) }));

const loaded = await loadModule(file, cacheFolder);
if (typeof loaded === "function") serve(loaded);
else sendToParent({ type: "not-loaded", failure: loaded });
