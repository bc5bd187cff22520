// MOVED
export { dataverseTarget as dataverse } from "../target.ts";
