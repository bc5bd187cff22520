// The child's end of the IPC channel to Onceflow.
import assert from "node:assert";
import type { FileChunkAnswer, MessageFromChild, MessageToChild, OnceAnswer, OnceRequest } from "../messages.ts";

assert(process.send, "Onceflow starts this program itself.");
const send = process.send.bind(process);
// Some libraries send messages of their own, meant for a process manager, whenever `process.send` exists.
process.send = undefined;

const waiting = new Map<number, (answer: OnceAnswer | FileChunkAnswer) => void>();
let lastId = 0;

process.on("message", (message: MessageToChild) => {
  if (message.type !== "answer") return;
  waiting.get(message.id)?.(message.answer);
  waiting.delete(message.id);
});

/** Errors are ignored: sending fails only if Onceflow is gone, and then the watchdog kills this process. */
export function sendToParent(message: MessageFromChild): void {
  send(message, () => {});
}

export function askLedger(request: OnceRequest): Promise<OnceAnswer> {
  return ask((id) => ({ type: "ledger", id, request }));
}

export function askForChunk(stream: number): Promise<FileChunkAnswer> {
  return ask((id) => ({ type: "read-file", id, stream }));
}

function ask<Answer>(question: (id: number) => MessageFromChild): Promise<Answer> {
  return new Promise((resolve) => {
    waiting.set(++lastId, (answer) => resolve(answer as Answer));
    sendToParent(question(lastId));
  });
}
