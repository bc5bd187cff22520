import { type Json, member } from "../../../core/json.ts";
import { spend, stepsIn } from "../budget.ts";
import { invalidValue } from "../error.ts";
import { partsOfBody } from "../values/multipart.ts";

export function formValue(body: Json, key: string): Json {
  const [value = null, ...others] = formValues(body, key);
  if (others.length === 0) return value;
  throw invalidValue("The form has that key more than once.", "Use the function that ends in MultiValues.");
}

export function formValues(body: Json, key: string): Json[] {
  spend(stepsIn(body));
  const fields = member(body, "$formdata");
  if (Array.isArray(fields)) {
    return fields.filter((field) => member(field, "key") === key).map((field) => member(field, "value") ?? null);
  }
  const parts = partsOfBody(body);
  if (parts) return parts.filter((part) => part.name === key).map((part) => part.body);
  throw invalidValue(
    "The body is not a form.",
    "Have it sent as application/x-www-form-urlencoded or multipart/form-data.",
  );
}

export function partBody(body: Json, index: number): Json {
  spend(stepsIn(body));
  const parts = partsOfBody(body);
  if (!parts) throw invalidValue("The body is not multipart.", "Have it sent with a multipart/ content type.");
  const part = parts[index];
  if (!part) throw invalidValue("The body has no part with that index.", "Count the parts from 0.");
  return part.body;
}
