import { accessOf, DATAVERSE, isSameTable, isWrite, SHAREPOINT } from "../../wdl/connectors/tables.ts";
import { type Watch, watchOf } from "../../wdl/connectors/triggers.ts";
import { isSettled } from "../../wdl/definitions/settled.ts";
import { rowFilter } from "../../wdl/odata/settings.ts";
import { type Draft, type Settings, type Subject, Variable } from "./model.ts";
import { ENTRA, known, literal, parameter, siteOf, suggestsSecret } from "./values.ts";

const ROW_ID = "@triggerBody()?['ItemInternalId']";
const MESSAGES = { create: "Create", update: "Update", delete: "Delete" };
const ORGANIZATION_SCOPE = "4";
/** Each takes two of the 200 places in `changed`. */
const MOST_COLUMNS = 100;

export function dataverse(subject: Subject): Draft | undefined {
  const watch = watchOf(subject.trigger, subject.flow);
  if (!watch || subject.trigger.operation?.connector !== DATAVERSE) return undefined;
  const { table, changes, columns } = watch;
  const filter = usableFilter(watch);
  // A deleted row has no columns, so `changed` would drop every delete.
  const isWatchable = changes.includes("update") && !changes.includes("delete") && fitChanged(columns);
  // The export does not tell which columns are lookups, which the body names otherwise. An absent one never differs.
  const changed = isWatchable && columns.length > 0 ? columns.flatMap((name) => [name, `_${name}_value`]) : undefined;
  const messages = changes.map((change) => literal(MESSAGES[change])).join(", ");
  return {
    source: {
      type: "dataverse",
      url: new Variable("DATAVERSE_URL", "the environment's address, such as https://contoso.crm.dynamics.com"),
      auth: ENTRA,
      table: known(table?.name ?? "", /^[a-z]\w*$/i, new Variable("TABLE", "the table's logical name")),
      deletes: changes.includes("delete"),
    },
    when: [`@contains(createArray(${messages}), triggerBody()?['SdkMessage'])`],
    gates: { filter, changed, ...rowGates(subject, watch, "the id of the user that the flow writes as") },
    hasSameBody: true,
    notes: [
      "Turn on Track changes for the table.",
      changed
        ? "Under changed, keep _name_value for a lookup, and the plain name for any other column. A row's first event always passes."
        : false,
      !changed && columns.length > 0 && "Select columns is not carried over: a change to any column counts.",
      filter !== watch.rowFilter && "Filter rows is not carried over. Write it as the route's filter or when.",
      parameter(subject, "subscriptionRequest/scope") !== ORGANIZATION_SCOPE &&
        "Scope is not carried over: every row that the app may read counts. Filter on _ownerid_value to narrow that.",
    ],
  };
}

export function sharePointList(subject: Subject): Draft | undefined {
  const watch = watchOf(subject.trigger, subject.flow);
  if (!watch || subject.trigger.operation?.connector !== SHAREPOINT) return undefined;
  return {
    source: {
      type: "sharepoint-list",
      site: siteOf(watch.table?.dataset ?? ""),
      list: known(watch.table?.name ?? "", /\S/, new Variable("LIST", "the title or id of the list or library")),
      auth: ENTRA,
      deletes: watch.changes.includes("delete"),
    },
    when: itemConditions(watch, subject.now),
    gates: rowGates(subject, watch, "the email address of the account that the flow writes with"),
    hasSameBody: true,
    notes: [parameter(subject, "folderPath") !== "" && "Folder is not carried over. Test {Path} in the route's when."],
  };
}

/** An item's body does not say what happened to it. A new one is one made from now on, and its key lets it by once. */
function itemConditions({ changes }: Watch, now: Date): string[] {
  if (changes.includes("update")) return [];
  if (changes.includes("delete")) return ["@empty(triggerBody()?['Modified'])"];
  return [`@greaterOrEquals(ticks(triggerBody()?['Created']), ticks(${literal(now.toISOString())}))`];
}

function rowGates(subject: Subject, watch: Watch, account: string): Settings {
  if (watch.changes.join() === "create") return { key: ROW_ID };
  const echoes = watch.changes.includes("update") && writesTo(watch, subject);
  return { ignoreActors: echoes ? [new Variable("FLOW_ACCOUNT", account)] : undefined, ordered: true };
}

function writesTo({ table }: Watch, { flow }: Subject): boolean {
  const accesses = flow.allActions.flatMap((action) => accessOf(action, flow) ?? []);
  return table !== undefined && accesses.some((access) => isWrite(access) && isSameTable(access.table, table));
}

function usableFilter({ rowFilter: text }: Watch): string | undefined {
  return text && isSettled(text) && !suggestsSecret(text) && rowFilter.safeParse(text).success ? text : undefined;
}

function fitChanged(columns: string[]): boolean {
  return columns.length <= MOST_COLUMNS && columns.every((name) => /^\w{1,128}$/.test(name));
}
