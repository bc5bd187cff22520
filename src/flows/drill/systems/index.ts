export { type Declared, declaredSchema } from "./declared.ts";
export type { Served, TriggerEvent } from "./served.ts";
export { type Survey, survey } from "./survey.ts";
export { Systems } from "./systems.ts";
