import { statSync } from "node:fs";
import { createJiti } from "jiti";
import { type Handler, OutcomeUnknown, Rejection, RetryLater } from "../../../core/handler.ts";
import type { ModuleLoadFailure } from "../messages.ts";
import { describeError } from "./errors.ts";

/** What `import … from "onceflow"` gives a handler, whether or not the package can be found from its folder. */
const onceflow = {
  OutcomeUnknown,
  Rejection,
  RetryLater,
  start() {
    throw new Error("A handler cannot start Onceflow. Keep it in a module apart from the program that does.");
  },
};

/** Imports a user's TypeScript or JavaScript module, and gives the function that is its default export. */
export async function loadModule<Exported = Handler>(
  file: string,
  cacheFolder?: string,
): Promise<Exported | ModuleLoadFailure> {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return { cause: "missing" };
    const jiti = createJiti(file, { fsCache: cacheFolder || false, virtualModules: { onceflow } });
    const handler = await jiti.import(file, { default: true });
    return typeof handler === "function" ? (handler as Exported) : { cause: "no-function" };
  } catch (error) {
    return { cause: "error", error: describeError(error) };
  }
}
