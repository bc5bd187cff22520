// MOVED
export { sharePointListSource as sharePointList } from "../source.ts";
