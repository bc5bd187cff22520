// Every type of source and target, by its `type` in the configuration.
import { flowTarget } from "./flow/index.ts";
import { offeredBySystems } from "./registry.ts";

export const sourceTypes = offeredBySystems("sources");

/** A local flow is not listed among the systems, because it calls their connectors. */
export const targetTypes = { ...offeredBySystems("targets"), flow: flowTarget };
