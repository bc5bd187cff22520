// MOVED
export { dataverseSource as dataverse } from "../source.ts";
