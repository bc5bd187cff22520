import type { HandlerFile } from "../../../core/handler.ts";
import { askForChunk, sendToParent } from "./channel.ts";

/** `isOver` says that the handler has ended. A read after that would get the next job's file. */
export function fileOf(facts: Omit<HandlerFile, "stream">, isOver: () => boolean): HandlerFile {
  let opened = 0;
  const stream = () => {
    const number = opened++;
    const close = () => {
      if (!isOver()) sendToParent({ type: "close-file", stream: number });
    };
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array<ArrayBuffer>>) => {
      if (isOver()) throw new Error("The file was read after its handler had ended. Await that in the handler.");
      const answer = await askForChunk(number);
      if ("why" in answer) throw new Error(answer.why);
      // A copy, or its `buffer` would be the whole message that it came in.
      if (answer.chunk) return controller.enqueue(new Uint8Array(answer.chunk));
      close();
      controller.close();
    };
    return new ReadableStream({ pull, cancel: close }, { highWaterMark: 0 });
  };
  return { ...facts, stream };
}
