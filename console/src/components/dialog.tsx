import { useMutation } from "@tanstack/react-query";
import { useRouter } from "@tanstack/react-router";
import { createContext, type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { refresh } from "../api/queries.ts";
import { visible } from "../text/visible.ts";
import { Button, IconButton } from "./button.tsx";
import { Input } from "./fields.tsx";
import { Failure } from "./states.tsx";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and closes it on Escape. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("textarea, input:not([type=number], [type=checkbox])")?.focus();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  // Rendered in a portal, the dialog inherits no style from the cell or notice that holds its button.
  return createPortal(
    <dialog
      ref={ref}
      aria-labelledby={id}
      data-wide={wide}
      onClose={({ target }) => target === ref.current && onClose()}
    >
      <header>
        <h2 id={id}>{visible(title)}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body stack">{children}</div>
    </dialog>,
    document.body,
  );
}

interface OrderDialogProps<Result> extends DialogProps {
  /** The label of the button that confirms the change. */
  verb: string;
  isDangerous?: boolean;
  isReady?: boolean;
  isReasonOptional?: boolean;
  carryOut(reason: string, form: FormData): Promise<Result>;
  onDone?(result: Result): void;
}

/** A dialog that asks for a reason, for the audit log, and then makes a change. */
export function OrderDialog<Result>(props: OrderDialogProps<Result>) {
  const { verb, isDangerous, isReady = true, isReasonOptional, carryOut, onDone, children, ...dialog } = props;
  const order = useMutation({
    mutationFn: (form: FormData) => carryOut(String(form.get("reason")).trim(), form),
    onSuccess(result) {
      dialog.onClose();
      onDone?.(result);
      void refresh();
    },
  });
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          order.mutate(new FormData(event.currentTarget));
        }}
      >
        {children}
        <Input
          name="reason"
          label={isReasonOptional ? "Reason (optional)" : "Reason"}
          hint="It goes into the audit log, with your name."
          required={!isReasonOptional}
          pattern=".*\S.*"
          maxLength={2_000}
        />
        <Failure error={order.error} />
        <footer>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look={isDangerous ? "danger" : "primary"} disabled={!isReady || order.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

/** Opens a dialog, or closes it if given null. */
export const ShowDialog = createContext<(dialog: ReactNode) => void>(() => {});

/**
 * Keeps the open dialog apart from the page, which goes on updating behind it. So a dialog keeps the data that it
 * opened with, and does not vanish when someone else decides first.
 */
export function Dialogs({ children }: { children: ReactNode }) {
  const [dialog, show] = useState<ReactNode>(null);
  const router = useRouter();
  useEffect(() => router.subscribe("onBeforeNavigate", () => show(null)), [router]);
  return (
    <ShowDialog value={show}>
      {children}
      {dialog}
    </ShowDialog>
  );
}
