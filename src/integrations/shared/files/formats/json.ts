import type { Completeness, Content } from "./content.ts";
import { examineText, textOf } from "./text.ts";

/** Brackets count only in the first. People write comments in JSON, and some programs do. */
type State = "plain" | "string" | "escape" | "slash" | "line-comment" | "comment" | "star";

/**
 * JSON has ended when its first bracket is closed. Nothing is parsed: a value of any size takes no memory, and a
 * document with a mistake in it still gets to whoever can report that.
 */
export async function examineJson(content: Content): Promise<Completeness> {
  let values = 0;
  let depth = 0;
  let state: State = "plain";
  for await (const text of textOf(content)) {
    for (let index = 0; index < text.length; index++) {
      const character = text.charAt(index);
      if (state !== "plain") state = after(state, character);
      else if (character === "{" || character === "[") {
        if (depth++ === 0) values++;
      } else if (character === "/") state = "slash";
      else if (depth === 0) {
        // It only began like JSON, as a log does whose lines start with a time in brackets.
        if (character > " " && character !== "\ufffd") return examineText(content);
      } else if (character === "}" || character === "]") depth--;
      else if (character === '"') state = "string";
    }
  }
  if (depth > 0 || values === 0) return "unfinished";
  // Several values are JSON Lines, whatever the file is called, and another line may follow.
  return values === 1 ? "whole" : examineText(content);
}

function after(state: Exclude<State, "plain">, character: string): State {
  switch (state) {
    case "string":
      if (character === "\\") return "escape";
      return character === '"' ? "plain" : state;
    case "escape":
      return "string";
    case "slash":
      if (character === "/") return "line-comment";
      return character === "*" ? "comment" : "plain";
    case "line-comment":
      return character === "\n" || character === "\r" ? "plain" : state;
    case "comment":
    case "star":
      if (state === "star" && character === "/") return "plain";
      return character === "*" ? "star" : "comment";
  }
}
