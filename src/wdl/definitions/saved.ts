// A flow as text, from which it can be had again whatever becomes of its file.
import { writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { readFlow } from "./flow.ts";
import type { Flow, FlowConnection } from "./model.ts";
import { objectAt } from "./values.ts";

/** Plain data. What holds numbers of the user's is JSON text, which keeps their digits. */
export interface SavedFlow extends Pick<Flow, "file" | "name" | "id" | "origin" | "group"> {
  connections: [string, FlowConnection][];
  definition: string;
  parameterValues: string;
}

export function saveFlow({ file, name, id, origin, group, ...flow }: Flow): SavedFlow {
  return {
    file,
    name,
    id,
    origin,
    group,
    connections: [...flow.connections],
    definition: writeJson(flow.definition),
    parameterValues: writeJson(flow.parameterValues),
  };
}

export function restoreFlow({ definition, connections, parameterValues, ...wrapping }: SavedFlow): Flow {
  return readFlow(objectAt(readJson(definition)), {
    ...wrapping,
    connections: new Map(connections),
    parameterValues: objectAt(readJson(parameterValues)),
    placeOf: () => ({ file: wrapping.file, line: 1, column: 1 }),
  });
}
