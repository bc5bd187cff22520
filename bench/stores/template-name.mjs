import { hash } from "node:crypto";
import { createSchema } from "../../dist/store/schema/ddl.js";
import { bodyOf } from "../load/events.mjs";

/** The name changes with the schema and with the events, so that a kept store is never used once it is out of date. */
export function templateName(backend, { state, count }) {
  return `${backend}_${state}_${count}_${hash("sha256", createSchema(backend).join("") + bodyOf(0)).slice(0, 8)}`;
}
