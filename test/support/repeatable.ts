// Runs before each test file, so that tests do the same on every machine.
import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

// A developer's own settings would reach every service and command that a test starts.
for (const name of Object.keys(process.env)) if (name.startsWith("ONCEFLOW_")) delete process.env[name];
