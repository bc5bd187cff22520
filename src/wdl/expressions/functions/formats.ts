import { formatNumber, type TypedNumber } from "../numbers/format.ts";
import { formatDuration, readDuration } from "../time/duration.ts";
import { DecimalNumber, decimalText } from "../values/decimal.ts";
import type { FunctionFamily, Invocation } from "./call.ts";
import { cultureArgument } from "./locale.ts";

export const formats: FunctionFamily = {
  "formatNumber(number, format, locale?)": (call) =>
    formatNumber(typedNumber(call), call.string(1), cultureArgument(call, 2).numbers),
  "formatTimeSpan(timespan, format, locale?)": (call) =>
    formatDuration(readDuration(call.string(0)), call.string(1), cultureArgument(call, 2).numbers.point),
};

function typedNumber(call: Invocation): TypedNumber {
  const value = call.value(0);
  if (value instanceof DecimalNumber) return { type: "decimal", text: decimalText(value.exact) };
  const number = call.number(0);
  if (typeof number === "bigint") return { type: "integer", text: String(number) };
  if (!Number.isFinite(number)) throw call.invalid(0, "within the range of a float");
  return { type: "float", text: String(number) };
}
