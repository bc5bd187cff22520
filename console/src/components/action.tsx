import { type ReactNode, use } from "react";
import type { TokenScope } from "../api/types.ts";
import { useUser } from "../shell/user.ts";
import { Button, type ButtonProps } from "./button.tsx";
import { Dialog, ShowDialog } from "./dialog.tsx";
import { Text } from "./text.tsx";

interface ActionProps extends Omit<ButtonProps, "children"> {
  label: string;
  needs: TokenScope;
  /**
   * The dialog that the button opens. It is created once, at the click, so later updates of the page do not change it.
   */
  children(close: () => void): ReactNode;
}

/** A button for a change. Someone who may not make it still sees it, and is told what they lack. */
export function Action({ label, needs, icon, look, children, ...rest }: ActionProps) {
  const show = use(ShowDialog);
  const isAllowed = useUser().scopes.includes(needs);
  const close = () => show(null);
  const looks: ButtonProps = isAllowed ? { icon, look } : { icon: "lock", title: `Needs the scope ${needs}` };
  const refusal = (
    <Dialog title="You may not do this" onClose={close}>
      <Lacking scope={needs} />
    </Dialog>
  );
  return (
    <Button {...rest} {...looks} aria-haspopup="dialog" onClick={() => show(isAllowed ? children(close) : refusal)}>
      {label}
    </Button>
  );
}

export function Lacking({ scope }: { scope: TokenScope }) {
  const { name, scopes, via } = useUser();
  return (
    <p>
      This needs the scope <code>{scope}</code>. You are signed in as <Text>{name}</Text>, with{" "}
      {scopes.length === 0 ? "no scope" : `only ${scopes.join(", ")}`}. Ask an administrator for{" "}
      {via === "oidc" ? "a role" : "a token"} that has it, or send this page's address to someone who does.
    </p>
  );
}
