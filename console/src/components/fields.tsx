import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ComponentProps, type ReactNode, useId } from "react";
import { visible } from "../text/visible.ts";

type Labelled = { label: string; hint?: ReactNode };

function Field({ label, hint, children }: Labelled & { children(ids: object): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return <Field {...{ label, hint }}>{(ids) => <input autoComplete="off" {...ids} {...rest} />}</Field>;
}

export function CodeInput({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field {...{ label, hint }}>
      {(ids) => <textarea className="mono" spellCheck={false} autoCapitalize="off" {...ids} {...rest} />}
    </Field>
  );
}

type Options = [value: string, label: string][];

export function Select({ label, hint, options, ...rest }: Labelled & ComponentProps<"select"> & { options: Options }) {
  return (
    <Field {...{ label, hint }}>
      {(ids) => (
        <select {...ids} {...rest}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ children, ...rest }: ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      <span>{children}</span>
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  options: readonly { value: Value; label: string; hint: string }[];
  onChoose(value: NoInfer<Value>): void;
}

/** Radio buttons, each with a line about its consequence. None is chosen at first. */
export function Choice<Value extends string>({ label, options, onChoose }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <fieldset className="choices">
      <legend>{label}</legend>
      {options.map(({ value, label, hint }) => (
        <Check key={value} type="radio" name={name} onChange={() => onChoose(value)}>
          <strong>{label}</strong> <small>{hint}</small>
        </Check>
      ))}
    </fieldset>
  );
}

/** One parameter of the page's URL. Changing it returns to the first page of the list. */
export function useParameter(name: string): [value: string | undefined, set: (value: string) => void] {
  const search: Record<string, string | undefined> = useSearch({ strict: false });
  const navigate = useNavigate();
  const set = (value: string) =>
    navigate({
      to: ".",
      search: (old) => ({ ...old, [name]: value || undefined, after: undefined }),
      resetScroll: false,
    });
  return [search[name], set];
}

/** A choice that is kept in the URL. The first option is the one without a parameter. */
export function Segments({ name, label, options }: { name: string; label: string; options: Options }) {
  const [chosen = options[0]?.[0], choose] = useParameter(name);
  return (
    <fieldset className="segments" aria-label={label}>
      {options.map(([value, text]) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => choose(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface SelectFilterProps {
  name: string;
  label: string;
  /** The label to show while the URL has no such parameter. */
  unset?: string;
  options: Options;
}

export function SelectFilter({ name, label, unset = "All", options }: SelectFilterProps) {
  const [chosen = "", choose] = useParameter(name);
  // A link may name an option that no longer exists, and the list is still filtered by that option.
  const unlisted: Options = chosen && !options.some(([value]) => value === chosen) ? [[chosen, visible(chosen)]] : [];
  return (
    <Select
      label={label}
      options={[["", unset], ...options, ...unlisted]}
      value={chosen}
      onChange={({ target }) => choose(target.value)}
    />
  );
}

/** A text filter, which takes effect on Enter or when the field loses focus. */
export function TextFilter({ name, ...rest }: Labelled & ComponentProps<"input"> & { name: string }) {
  const [given = "", set] = useParameter(name);
  const apply = ({ value }: HTMLInputElement) => value.trim() !== given && set(value.trim());
  return (
    <Input
      {...rest}
      // Going back in history changes the URL under the field.
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = given;
      }}
      onBlur={({ currentTarget }) => apply(currentTarget)}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && apply(currentTarget)}
    />
  );
}
