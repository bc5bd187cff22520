import type { ScenarioName } from "../result.ts";
import { burst, late, reordered, repeated, simultaneous } from "./arrivals.ts";
import { echo } from "./echo.ts";
import { crash, outage, throttled, timeout } from "./failures.ts";
import { missingFields } from "./missing-fields.ts";
import type { Plan } from "./trial.ts";

export const PLANS: Record<ScenarioName, Plan> = {
  repeated,
  simultaneous,
  reordered,
  late,
  "missing-fields": missingFields,
  burst,
  throttled,
  outage,
  timeout,
  crash,
  echo,
};
