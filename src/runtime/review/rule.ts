// Rules read a configuration as it is written, with no variable filled in, so that CI needs none of its secrets.
import type { JsonObject } from "../../core/json.ts";
import type { Fault, RuleFacts } from "../../flows/check/rule.ts";
import type { JsonPath } from "../../wdl/definitions/model.ts";
import type { SettingError } from "../configuration/error.ts";
import type { SettingsConflict } from "../configuration/objections.ts";

export interface ReviewInput {
  settings: JsonObject;
  /** What `serve` would refuse, whatever the environment. */
  mistakes: SettingError[];
  loops: SettingsConflict[];
}

export interface RuleViolation extends Omit<Fault, "step" | "path"> {
  at: JsonPath | SettingError;
}

export interface ConfigurationRule extends RuleFacts {
  topic: "configuration";
  find(written: ReviewInput): Iterable<RuleViolation>;
}
