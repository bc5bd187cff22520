// An export does not name the account under which its flows write, but a flow that guards against itself does.
import { writeJson } from "../../../core/json.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { isSettled, settledText } from "../../../wdl/definitions/settled.ts";

const ACTOR = /_modifiedby_value|Editor\W{1,6}(?:Email|Claims|DisplayName)/;
const COMPARED = /['\])}"]*(?:\s*,\s*|\s+ne\s+)/;
const OPERAND = /['"@{]*(parameters\('[^']+'\))|['"]([^'"@][^'"]*)['"]|([\da-f-]{36})/;
const COMPARISON = new RegExp(`(?:${ACTOR.source})${COMPARED.source}(?:${OPERAND.source})`, "i");

/** What the first trigger or condition that looks at who changed a row compares that with. */
export function accountIn(flows: Flow[]): string | undefined {
  return flows.flatMap(accountsIn).find((account) => account !== "" && isSettled(account));
}

function accountsIn(flow: Flow): string[] {
  const conditions = flow.allActions.map(({ json }) => json.expression ?? null);
  return [...flow.triggers.map(({ json }) => json), ...conditions].map((test) => {
    const [, parameter, text, guid] = COMPARISON.exec(writeJson(test)) ?? [];
    return parameter ? settledText(`@${parameter}`, flow) : (text ?? guid ?? "");
  });
}
