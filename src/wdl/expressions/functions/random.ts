import type { Json } from "../../../core/json.ts";
import type { Scope } from "../scope.ts";
import { fromNumeric } from "../values/numbers.ts";
import type { FunctionFamily, Invocation } from "./call.ts";

export const random: FunctionFamily = {
  "guid(format?)": guid,
  "rand(min, max)": rand,
};

/** Each `#` takes the next hexadecimal digit. */
const GUID_LAYOUTS = new Map([
  ["N", "################################"],
  ["D", "########-####-####-####-############"],
  ["B", "{########-####-####-####-############}"],
  ["P", "(########-####-####-####-############)"],
  ["X", "{0x########,0x####,0x####,{0x##,0x##,0x##,0x##,0x##,0x##,0x##,0x##}}"],
]);

function guid(call: Invocation): string {
  const layout = GUID_LAYOUTS.get(call.has(0) ? call.string(0).toUpperCase() : "D");
  if (!layout) throw call.invalid(0, "'N', 'D', 'B', 'P' or 'X'");
  const digits = uuid(call.scope).replaceAll("-", "");
  let next = 0;
  return layout.replaceAll("#", () => digits.charAt(next++));
}

/** Version 4: `x` is any digit, and `y` one that marks the variant. */
function uuid(scope: Scope): string {
  const draw = scope.random?.bind(scope);
  if (!draw) return crypto.randomUUID();
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) =>
    Math.floor(place === "x" ? draw() * 16 : 8 + draw() * 4).toString(16),
  );
}

function rand(call: Invocation): Json {
  const min = call.integer(0);
  const max = call.integer(1);
  if (max <= min) throw call.invalid(1, "above the minimum");
  return fromNumeric(BigInt(min) + BigInt(Math.floor((call.scope.random?.() ?? Math.random()) * (max - min))));
}
