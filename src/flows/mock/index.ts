export { madeUpReply, madeUpStart } from "./made-up.ts";
export { runMocked } from "./run.ts";
