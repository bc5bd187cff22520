// The parts of a draft, and the helpers with which a drafter reads a trigger without copying its secrets.
import { isJsonObject, type Json, writeJson } from "../../core/json.ts";
import { parameterNamed } from "../../wdl/definitions/flow.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { isSettled, settledText } from "../../wdl/definitions/settled.ts";
import { valueAt } from "../../wdl/definitions/values.ts";
import { expression } from "../../wdl/expressions/settings.ts";

/** What the environment must give: a secret, or something that the export does not tell. */
export class DraftVariable {
  readonly name: string;
  readonly meaning: string;

  constructor(name: string, meaning: string) {
    this.name = name;
    this.meaning = meaning;
  }
}

/** A text is taken literally. An undefined setting is left out. */
export type DraftValue = string | boolean | undefined | DraftVariable | DraftValue[] | DraftSettings;

export interface DraftSettings {
  [key: string]: DraftValue;
}

export interface DraftInput {
  /** Without the values of its secret parameters. */
  flow: Flow;
  trigger: Step;
  now: Date;
}

/** How Onceflow stands in for one kind of trigger. */
export interface SourceDraft {
  source: DraftSettings;
  gates?: DraftSettings;
  /** Conditions that do what the trigger's own settings did. */
  when?: string[];
  /** Whether events have the body that the trigger gave, so that its conditions hold as written. */
  hasSameBody: boolean;
  /** What to change in the designer, if not simply the trigger. */
  designerSteps?: string[];
  /** Where the draft and the trigger differ. */
  notes?: (string | false)[];
}

/** Undefined for a trigger of another kind. */
export type Drafter = (input: DraftInput) => SourceDraft | undefined;

const SECRET_WORDS =
  /secure|secret|passw|token|credential|signature|authorization|bearer|\bsig=|(?:api|access|account).?key/i;

export const ENTRA: DraftSettings = {
  type: "entra",
  tenant: new DraftVariable("TENANT", "your tenant, such as contoso.onmicrosoft.com"),
  clientId: new DraftVariable("CLIENT_ID", "the id of the app that you register for Onceflow"),
  secret: new DraftVariable("CLIENT_SECRET", "that app's secret"),
};

/** A string is matched too, so that nothing inside one is taken for a call. */
const STRING_OR_PARAMETER = /'[^']*'|\bparameters\(\s*'([^']*)'\s*\)/gi;
/** What only the flow knows, and the parts of a request in which callers put credentials. */
const OUT_OF_REACH =
  /\b(?:parameters|variables)\s*\(|\b(?:headers|queries|statusCode)\b|\btriggers?\(\)(?!\??(?:\.|\[')outputs)/i;

export function suggestsSecret(text: string): boolean {
  return SECRET_WORDS.test(text);
}

/** The first of these parameters that the trigger has, as text. Empty if it has none. */
export function parameter({ trigger, flow }: DraftInput, ...keys: string[]): string {
  const holders: (Json | undefined)[] = [trigger.operation?.parameters, valueAt(trigger.inputs, "queries")];
  const values = holders.flatMap((holder) => keys.map((key) => valueAt(holder, key)));
  const found = values.find((value) => value !== undefined);
  return settledText(found, flow).trim();
}

/** The text if the export settles it and it has the form that the setting takes. Otherwise the user must say. */
export function textOrVariable(text: string, form: RegExp, variable: DraftVariable): string | DraftVariable {
  return isSettled(text) && form.test(text) ? text : variable;
}

export function siteOf(text: string): string | DraftVariable {
  const site = new DraftVariable("SITE_URL", "the site's address, such as https://contoso.sharepoint.com/sites/ops");
  return textOrVariable(text, /^https:\/\/[a-z\d.-]+(?:\/(?:sites|teams|personal)\/[^\s/?#]+)?\/?$/i, site);
}

/** As a string in an expression. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function isFrom({ trigger: { operation } }: DraftInput, connector: RegExp, id = /./): boolean {
  return operation !== undefined && connector.test(operation.connector) && id.test(operation.id);
}

/** A trigger condition as a route can have it, if it can. */
export function carriedOver(condition: Json, flow: Flow, { hasSameBody }: SourceDraft): string | undefined {
  if (typeof condition !== "string" || (!hasSameBody && /\btrigger/i.test(condition))) return undefined;
  const filled = condition.trim().replace(STRING_OR_PARAMETER, (written, name?: string) => {
    return (name === undefined ? undefined : asLiteral(parameterNamed(flow)(name)?.value)) ?? written;
  });
  return isPortable(filled) ? filled : undefined;
}

export function isPortable(template: string): boolean {
  return !OUT_OF_REACH.test(template) && !suggestsSecret(template) && expression.safeParse(template).success;
}

function asLiteral(value: Json | undefined): string | undefined {
  if (value === undefined || isJsonObject(value)) return undefined;
  if (typeof value === "string") return value.startsWith("@") ? undefined : quoted(value);
  return Array.isArray(value) ? `json(${quoted(writeJson(value))})` : writeJson(value);
}
