import type { Json } from "../../core/json.ts";
import { isSettled, settledText } from "../../wdl/definitions/settled.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { type Settings, type Subject, Variable } from "./model.ts";

const SECRET =
  /secure|secret|passw|token|credential|signature|authorization|bearer|\bsig=|(?:api|access|account).?key/i;

export const ENTRA: Settings = {
  type: "entra",
  tenant: new Variable("TENANT", "your tenant, such as contoso.onmicrosoft.com"),
  clientId: new Variable("CLIENT_ID", "the id of the app that you register for Onceflow"),
  secret: new Variable("CLIENT_SECRET", "that app's secret"),
};

export function suggestsSecret(text: string): boolean {
  return SECRET.test(text);
}

/** The first of these parameters that the trigger has, as text. Empty if it has none. */
export function parameter({ trigger, flow }: Subject, ...keys: string[]): string {
  const holders: (Json | undefined)[] = [trigger.operation?.parameters, valueAt(trigger.inputs, "queries")];
  const values = holders.flatMap((holder) => keys.map((key) => valueAt(holder, key)));
  return settledText(
    values.find((value) => value !== undefined),
    flow,
  ).trim();
}

/** The text if the export settles it and it has the form that the setting takes. Otherwise the user must say. */
export function known(text: string, form: RegExp, variable: Variable): string | Variable {
  return isSettled(text) && form.test(text) ? text : variable;
}

export function siteOf(text: string): string | Variable {
  const site = new Variable("SITE_URL", "the site's address, such as https://contoso.sharepoint.com/sites/ops");
  return known(text, /^https:\/\/[a-z\d.-]+(?:\/(?:sites|teams|personal)\/[^\s/?#]+)?\/?$/i, site);
}

/** As a string in an expression. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function isFrom({ trigger: { operation } }: Subject, connector: RegExp, id = /./): boolean {
  return operation !== undefined && connector.test(operation.connector) && id.test(operation.id);
}
