import { html } from "htm/preact";
import type { VNode } from "preact";
import { IconButton } from "../components/controls.ts";
import { Icon } from "../components/icon.ts";
import { Sentence } from "../components/text.ts";
import { toast } from "../data/action.ts";
import { useStore } from "../data/store.ts";

export function Toasts(): VNode {
  const shown = useStore(toast);
  return html`<div class="toasts" role="status">
    ${
      shown &&
      html`<div class="toast" data-tone=${shown.isError ? "red" : "green"}>
        <${Icon} name=${shown.isError ? "warning" : "check"} />
        <p><${Sentence} text=${shown.text} /></p>
        <${IconButton} class="small" icon="close" label="Dismiss" onClick=${() => toast.set(undefined)} />
      </div>`
    }
  </div>`;
}
