import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.js";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Given the way to close the dialog that returns the focus to where it was. */
  children: (close: () => void) => ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children(close)}
      <button class="plain dismiss" aria-label="Close the dialog" onClick={close}>
        <Icon name="close" />
      </button>
    </dialog>
  );
}
