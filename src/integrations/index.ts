// Every type of source and target, by its `type` in the configuration.
import { flowTarget } from "./flow/index.ts";
import { offeredBySystems } from "./registry.ts";

export const sourceTypes = offeredBySystems("sources");

/**
 * The `flow` target is added here and not in systems.ts: it imports the systems' connectors, which would make a circle.
 */
export const targetTypes = { ...offeredBySystems("targets"), flow: flowTarget };
