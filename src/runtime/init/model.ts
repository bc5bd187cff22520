// The parts of a drafted configuration, and the helpers that read a flow's trigger without copying its secrets.
import { isJsonObject, type Json, writeJson } from "../../core/json.ts";
import { parameterNamed } from "../../wdl/definitions/flow.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { isStatic, staticText } from "../../wdl/definitions/static-text.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { expression } from "../../wdl/settings.ts";

/** An environment variable that the user must set: a secret, or a value that the export does not contain. */
export class DraftVariable {
  readonly name: string;
  readonly meaning: string;

  constructor(name: string, meaning: string) {
    this.name = name;
    this.meaning = meaning;
  }
}

/** A string is written literally. A setting that is undefined is left out. */
export type DraftValue = string | boolean | undefined | DraftVariable | DraftValue[] | DraftSettings;

export interface DraftSettings {
  [key: string]: DraftValue;
}

export interface DraftInput {
  /** The flow, without the parameters that look like secrets. */
  flow: Flow;
  trigger: Step;
  now: Date;
}

/** The source and gates that replace one trigger. */
export interface SourceDraft {
  source: DraftSettings;
  gates?: DraftSettings;
  /** Conditions that do what the trigger's own settings did. */
  when?: string[];
  /** Whether events have the same body as the trigger gave, so that the trigger's conditions work unchanged. */
  hasSameBody: boolean;
  /** What the user must change in Power Automate's designer. Left out if it is enough to replace the trigger. */
  designerSteps?: string[];
  /** Sentences on how the draft differs from the trigger. `false` is skipped. */
  notes?: (string | false)[];
}

/** Returns undefined for a kind of trigger that this drafter does not handle. */
export type Drafter = (input: DraftInput) => SourceDraft | undefined;

const SECRET_WORDS =
  /secure|secret|passw|token|credential|signature|authorization|bearer|\bsig=|(?:api|access|account).?key/i;

export const ENTRA: DraftSettings = {
  type: "entra",
  tenant: new DraftVariable("TENANT", "your tenant, such as contoso.onmicrosoft.com"),
  clientId: new DraftVariable("CLIENT_ID", "the id of the app that you register for Onceflow"),
  secret: new DraftVariable("CLIENT_SECRET", "that app's secret"),
};

/** String literals are matched too, so that text inside a literal is not taken for a call of `parameters()`. */
const STRING_OR_PARAMETER = /'[^']*'|\bparameters\(\s*'([^']*)'\s*\)/gi;
/**
 * What an expression must not read if it is to be copied to a route: the flow's parameters and variables, and the parts
 * of a request that may hold credentials.
 */
const NOT_PORTABLE =
  /\b(?:parameters|variables)\s*\(|\b(?:headers|queries|statusCode)\b|\btriggers?\(\)(?!\??(?:\.|\[')outputs)/i;

export function suggestsSecret(text: string): boolean {
  return SECRET_WORDS.test(text);
}

/** The text of the first of `keys` that the trigger has as a parameter. Empty if the trigger has none. */
export function parameter({ trigger, flow }: DraftInput, ...keys: string[]): string {
  const holders: (Json | undefined)[] = [trigger.operation?.parameters, valueAt(trigger.inputs, "queries")];
  const values = holders.flatMap((holder) => keys.map((key) => valueAt(holder, key)));
  const found = values.find((value) => value !== undefined);
  return staticText(found, flow).trim();
}

/** The text, if it holds no expression and matches `form`. Otherwise the variable, for the user to set. */
export function textOrVariable(text: string, form: RegExp, variable: DraftVariable): string | DraftVariable {
  return isStatic(text) && form.test(text) ? text : variable;
}

export function siteOf(text: string): string | DraftVariable {
  const site = new DraftVariable("SITE_URL", "the site's address, such as https://contoso.sharepoint.com/sites/ops");
  return textOrVariable(text, /^https:\/\/[a-z\d.-]+(?:\/(?:sites|teams|personal)\/[^\s/?#]+)?\/?$/i, site);
}

/** The text as a string literal of an expression. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function triggerMatches({ trigger: { operation } }: DraftInput, connector: RegExp, id = /./): boolean {
  return operation !== undefined && connector.test(operation.connector) && id.test(operation.id);
}

/** The trigger condition with the flow's parameters filled in. Undefined if a route cannot use the condition. */
export function conditionForRoute(condition: Json, flow: Flow, { hasSameBody }: SourceDraft): string | undefined {
  if (typeof condition !== "string" || (!hasSameBody && /\btrigger/i.test(condition))) return undefined;
  const filled = condition.trim().replace(STRING_OR_PARAMETER, (written, name?: string) => {
    return (name === undefined ? undefined : asLiteral(parameterNamed(flow)(name)?.value)) ?? written;
  });
  return isPortable(filled) ? filled : undefined;
}

export function isPortable(template: string): boolean {
  return !NOT_PORTABLE.test(template) && !suggestsSecret(template) && expression.safeParse(template).success;
}

function asLiteral(value: Json | undefined): string | undefined {
  if (value === undefined || isJsonObject(value)) return undefined;
  if (typeof value === "string") return value.startsWith("@") ? undefined : quoted(value);
  return Array.isArray(value) ? `json(${quoted(writeJson(value))})` : writeJson(value);
}
