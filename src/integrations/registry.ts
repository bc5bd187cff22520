// Gathers what the systems in systems.ts offer.
import * as systems from "./systems.ts";

type Kind = "sources" | "targets" | "connectors";
type System = (typeof systems)[keyof typeof systems];

/** Turns `A | B` into `A & B`, so that each entry of the merged object keeps the type of its own settings. */
type Merged<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

type Offered<Wanted extends Kind> = Merged<Extract<System, Record<Wanted, object>>[Wanted]>;

/** The sources, targets or connectors of all systems, in one object. */
export function offeredBySystems<Wanted extends Kind>(kind: Wanted): Offered<Wanted> {
  const all: Partial<Record<Kind, object>>[] = Object.values(systems);
  return Object.assign({}, ...all.map((system) => system[kind]));
}
