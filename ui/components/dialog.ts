import { html } from "htm/preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls.ts";

interface DialogProps {
  title: string;
  /** Slides in beside the page, at its full height. */
  isDrawer?: boolean;
  footer?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, isDrawer, footer, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.focus();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  return html`<dialog ref=${dialog} class="dialog ${isDrawer ? "drawer" : ""}" aria-label=${title} tabindex="-1" onClose=${onClose}>
    <header class="dialog-head">
      <h2 class="grow anywhere">${title}</h2>
      <${IconButton} icon="close" label="Close" onClick=${onClose} />
    </header>
    <div class="dialog-body stack">${children}</div>
    ${footer && html`<footer class="dialog-foot">${footer}</footer>`}
  </dialog>`;
}
