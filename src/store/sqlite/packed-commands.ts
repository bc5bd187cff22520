// Commands on their way to the store's thread. As one text and one buffer they pass several times faster than as objects.
import type { Command } from "../rules/index.ts";

export interface PackedCommands {
  /** Each body stands here as its length. */
  json: string;
  bodies: Uint8Array<ArrayBuffer>;
}

interface WithBody {
  body: Uint8Array | number;
}

export function pack(commands: Command[]): PackedCommands {
  const holders = holdersOfBodies(commands);
  const parts = holders.map(({ body }) => body as Uint8Array);
  const bodies = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    bodies.set(part, end);
    end += part.length;
  }
  // Lending the objects for a moment saves copying each of them.
  try {
    for (const [index, holder] of holders.entries()) holder.body = parts[index]?.length ?? 0;
    return { json: JSON.stringify(commands), bodies };
  } finally {
    for (const [index, holder] of holders.entries()) holder.body = parts[index] ?? holder.body;
  }
}

export function unpack({ json, bodies }: PackedCommands): Command[] {
  const commands: Command[] = JSON.parse(json);
  let end = 0;
  for (const holder of holdersOfBodies(commands)) {
    const start = end;
    end += holder.body as number;
    holder.body = bodies.subarray(start, end);
  }
  return commands;
}

function holdersOfBodies(commands: Command[]): WithBody[] {
  const holders: WithBody[] = [];
  for (const { verb, input } of commands) {
    if (verb === "accept") for (const event of input.events) holders.push(event);
    else if (verb === "recogniseEvent") holders.push(input.event);
    else if (verb === "settle" && input.outcome.reply) holders.push(input.outcome.reply);
  }
  return holders;
}
