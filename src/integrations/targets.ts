import { blob } from "./blob/target/index.ts";
import { dataverse } from "./dataverse/target/index.ts";
import { flow } from "./flow/index.ts";
import { folder } from "./folder/target/index.ts";
import { handler } from "./handler/index.ts";
import { http } from "./http/index.ts";
import { pull } from "./pull/index.ts";
import { rabbitmq } from "./rabbitmq/target/index.ts";
import { serviceBus } from "./service-bus/target/index.ts";
import { subscriber } from "./subscriber/index.ts";

export const targetTypes = {
  http,
  subscriber,
  pull,
  handler,
  flow,
  dataverse,
  folder,
  blob,
  rabbitmq,
  "service-bus": serviceBus,
};
