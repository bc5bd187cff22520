// Rules read a configuration as it is written, with no variable filled in, so that CI needs none of its secrets.
import type { JsonObject } from "../../core/json.ts";
import type { Fault, RuleFacts } from "../../flows/check/rule.ts";
import type { JsonPath } from "../../wdl/definitions/model.ts";
import type { Mistake } from "../configuration/error.ts";
import type { Objection } from "../configuration/objections.ts";

export interface Written {
  settings: JsonObject;
  /** What `serve` would refuse, whatever the environment. */
  mistakes: Mistake[];
  loops: Objection[];
}

export interface SettingFault extends Omit<Fault, "step" | "path"> {
  at: JsonPath | Mistake;
}

export interface ConfigurationRule extends RuleFacts {
  topic: "configuration";
  find(written: Written): Iterable<SettingFault>;
}
