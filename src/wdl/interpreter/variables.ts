import { isJsonObject, type Json, type JsonObject, setMember } from "../../core/json.ts";
import { findKey, forgetKeys } from "../expressions/values/properties.ts";
import { describeType, type TypeName, typeName } from "../expressions/values/types.ts";
import type { SizeMeter } from "./limits.ts";
import { ActionFailure } from "./result.ts";

const DEFAULT_VALUES = { string: "", integer: 0, float: 0, boolean: false, array: [], object: {} } satisfies JsonObject;

/**
 * `mayHold` gives up after this many values and answers yes, since copying the variable's array is cheaper than
 * searching on.
 */
const MAX_SEARCHED = 1_000;

type VariableType = keyof typeof DEFAULT_VALUES;

export class RunVariable {
  readonly name: string;
  readonly type: VariableType;
  #value: Json = null;
  /**
   * The variable's array, if nothing else refers to it, so that `append` can push in place. Copying the array at each
   * append would make a loop take quadratic time.
   */
  #unsharedArray: Json[] | undefined;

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
    this.#unsharedArray = undefined;
  }

  append(item: Json, sizes: SizeMeter): void {
    if (this.#unsharedArray) {
      this.#unsharedArray.push(item);
    } else {
      const shared = Array.isArray(this.#value) ? this.#value : [];
      this.#unsharedArray = shared.concat([item]);
      sizes.noteCopy(this.#unsharedArray, shared);
    }
    this.#value = this.#unsharedArray;
  }

  /** Makes the next `append` copy the array, if an expression's `result` may now refer to the array. */
  releaseIfShared(result: Json): void {
    if (this.#unsharedArray && mayHold(result, this.#unsharedArray)) this.#unsharedArray = undefined;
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
  readonly #readSinceLastResult = new Set<RunVariable>();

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
        this.#readSinceLastResult.add(variable);
        return variable.value;
      },
    });
  }

  /** Must be called with the value of every evaluated template, so that a later append does not change that value. */
  afterEvaluating(result: Json): void {
    for (const variable of this.#readSinceLastResult) variable.releaseIfShared(result);
    this.#readSinceLastResult.clear();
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
