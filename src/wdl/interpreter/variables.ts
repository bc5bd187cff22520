import { isJsonObject, type Json, type JsonObject, setMember } from "../../core/json.ts";
import { findKey, forgetKeys } from "../expressions/values/properties.ts";
import { describeType, type TypeName, typeName } from "../expressions/values/types.ts";
import type { SizeMeter } from "./limits.ts";
import { ActionFailure } from "./result.ts";

const DEFAULT_VALUES = { string: "", integer: 0, float: 0, boolean: false, array: [], object: {} } satisfies JsonObject;

/** If a result holds more values than this, copying the array is cheaper than searching the result for it. */
const MAX_SEARCHED = 1_000;

type VariableType = keyof typeof DEFAULT_VALUES;

export class RunVariable {
  readonly name: string;
  readonly type: VariableType;
  #value: Json = null;
  /**
   * The variable's array while nothing else refers to it, so that `append` can push in place. A copy for each item
   * would make a loop quadratic.
   */
  #own: Json[] | undefined;

  constructor(name: string, type: VariableType) {
    this.name = name;
    this.type = type;
  }

  get value(): Json {
    return this.#value;
  }

  set(value: Json): void {
    if (!this.#takes(typeName(value))) {
      const message = `The variable "${this.name}" is of type ${this.type}, and cannot hold ${describeType(value)}.`;
      throw new ActionFailure("BadRequest", message);
    }
    this.#value = value;
    this.#own = undefined;
  }

  append(item: Json, sizes: SizeMeter): void {
    if (this.#own) {
      this.#own.push(item);
    } else {
      const shared = Array.isArray(this.#value) ? this.#value : [];
      this.#own = shared.concat([item]);
      sizes.noteCopy(this.#own, shared);
    }
    this.#value = this.#own;
  }

  /** Stops appending in place if the array may have become a part of `given`, the value of an expression. */
  releaseIfShared(given: Json): void {
    if (this.#own && mayHold(given, this.#own)) this.#own = undefined;
  }

  #takes(type: TypeName): boolean {
    return type === this.type || type === "null" || (type === "integer" && this.type === "float");
  }
}

/** The variables of one run. */
export class RunVariables {
  /** The values by name, for expressions to read. */
  readonly values: JsonObject = {};
  readonly #byName = new Map<string, RunVariable>();
  readonly #read = new Set<RunVariable>();

  declare(name: string, writtenType: string, value: Json | undefined): void {
    const type = findKey(DEFAULT_VALUES, writtenType) as VariableType | undefined;
    if (!type) {
      const message = `The variable "${name}" needs one of the types ${Object.keys(DEFAULT_VALUES).join(", ")}.`;
      throw new ActionFailure("BadRequest", message);
    }
    const variable = new RunVariable(name, type);
    variable.set(value === undefined ? DEFAULT_VALUES[type] : value);
    this.#byName.set(name.toLowerCase(), variable);
    setMember(this.values, name, null);
    forgetKeys(this.values);
    Object.defineProperty(this.values, name, {
      get: () => {
        this.#read.add(variable);
        return variable.value;
      },
    });
  }

  /** Must be called with the value of every evaluated template, so that a later append does not change that value. */
  afterEvaluating(given: Json): void {
    for (const variable of this.#read) variable.releaseIfShared(given);
    this.#read.clear();
  }

  /** Fails the action unless a variable of this name exists and, if `types` are given, has one of those types. */
  named(name: string, ...types: VariableType[]): RunVariable {
    const variable = this.#byName.get(name.toLowerCase());
    if (!variable) throw new ActionFailure("BadRequest", `No variable "${name}" has been initialized.`);
    if (types.length === 0 || types.includes(variable.type)) return variable;
    const message = `The variable "${name}" is of type ${variable.type}, but this action takes ${types.join(" or ")}.`;
    throw new ActionFailure("BadRequest", message);
  }
}

function mayHold(whole: Json, part: Json): boolean {
  const values = [whole];
  for (const value of values) {
    if (value === part) return true;
    const items = isJsonObject(value) ? Object.values(value) : value;
    if (!Array.isArray(items)) continue;
    if (values.length + items.length > MAX_SEARCHED) return true;
    values.push(...items);
  }
  return false;
}
