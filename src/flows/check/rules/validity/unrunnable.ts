import { nameDefects, runAfterDefects, syntaxDefects } from "../../../../wdl/definitions/defects.ts";
import { misuseDefects } from "../../../../wdl/definitions/misuse.ts";
import type { Rule } from "../../rule.ts";

/** Microsoft's own templates give this function arguments to spare, so the service may well ignore them. */
const TOLERATED = /encodeUriComponent\(\) takes 1 argument, but is given [^0]/;

export const invalidExpression: Rule = {
  id: "invalid-expression",
  topic: "validity",
  severity: "error",
  title: "An expression is not valid",
  why: "The flow cannot be saved or imported, or the action fails in every run.",
  find: (flow) =>
    syntaxDefects(flow).map((defect) => ({
      ...defect,
      severity: TOLERATED.test(defect.message) ? "warning" : undefined,
    })),
};

export const brokenRunAfter: Rule = {
  id: "broken-run-after",
  topic: "validity",
  severity: "error",
  title: "Run after cannot be met",
  why: "The action could never start, so the flow cannot be saved or imported.",
  find: runAfterDefects,
};

export const repeatedName: Rule = {
  id: "repeated-name",
  topic: "validity",
  severity: "error",
  title: "A name is used twice",
  why: "An expression could mean either, so the flow cannot be saved or imported.",
  find: nameDefects,
};

export const misusedAction: Rule = {
  id: "misused-action",
  topic: "validity",
  severity: "error",
  title: "An action is used in a way that is not allowed",
  why: "The flow cannot be saved or imported with, for example, a Terminate in a loop or a Response that has no caller.",
  find: misuseDefects,
};
