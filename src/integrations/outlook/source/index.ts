// MOVED
export { mailboxSource as mailbox } from "../source.ts";
