export { type DeclaredTables, declaredTablesSchema } from "./declared.ts";
export type { Served, TriggerEvent } from "./served.ts";
export { gatherFacts, type SystemFacts } from "./survey.ts";
export { SimulatedSystems } from "./systems.ts";
