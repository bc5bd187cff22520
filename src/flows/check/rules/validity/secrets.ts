import { secretIn } from "../../../../wdl/secret-shapes.ts";
import type { Rule } from "../../rule.ts";
import { faultsInStrings } from "./strings.ts";

export const plainSecret: Rule = {
  id: "plain-text-secret",
  topic: "validity",
  severity: "error",
  title: "A secret is in plain text",
  why: "Everyone who can open the flow, its export or its repository can use it.",
  find: (flow) =>
    faultsInStrings(flow, ({ text, label, holder }) => {
      const secret = secretIn(text, label);
      if (!secret) return undefined;
      return {
        severity: secret.isSure ? undefined : "warning",
        message: `${holder} ${secret.isSure ? "holds" : "seems to hold"} ${secret.kind} in plain text.`,
        mend: "Replace the secret, since it has been exported. Read the new one from Azure Key Vault, and switch on Secure inputs where it is used.",
      };
    }),
};
