import type { Flow, Step } from "../../../wdl/definitions/model.ts";

/**
 * The actions that a mock file means by `name`: in any letter case, with spaces as the designer shows them, and in
 * every flow of the family unless it is written `Flow/Action`.
 */
export function stepsNamed(name: string, family: Flow[]): Step[] {
  return family.flatMap((flow) => {
    const prefix = `${flow.name.toLowerCase()}/`;
    const own = name.toLowerCase().startsWith(prefix) ? name.slice(prefix.length) : name;
    return flow.action(own) ?? flow.action(own.replaceAll(" ", "_")) ?? [];
  });
}
