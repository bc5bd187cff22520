// One line for each outside system. A system offers any of these, each as an object keyed by name:
// `sources` and `targets`, by their `type` in the configuration, and `connectors` for local flows, by connector id.
export { api } from "./api/index.ts";
export { blob } from "./blob/index.ts";
export { dataverse } from "./dataverse/index.ts";
export { drive } from "./drive/index.ts";
export { folder } from "./folder/index.ts";
export { handler } from "./handler/index.ts";
export { http } from "./http/index.ts";
export { outlook } from "./outlook/index.ts";
export { poll } from "./poll/index.ts";
export { pull } from "./pull/index.ts";
export { rabbitmq } from "./rabbitmq/index.ts";
export { schedule } from "./schedule/index.ts";
export { serviceBus } from "./service-bus/index.ts";
export { sharepoint } from "./sharepoint/index.ts";
export { subscriber } from "./subscriber/index.ts";
export { teams } from "./teams/index.ts";
export { webhook } from "./webhook/index.ts";
