import { html } from "htm/preact";
import type { VNode } from "preact";
import { Dialog } from "../components/dialog.ts";
import { about } from "../data/about.ts";
import { destinations } from "./routes.ts";

type Shortcut = [action: string, ...keys: string[]];

const ANYWHERE: Shortcut[] = [
  ["Search", "/"],
  ["Pause or resume live updates", "l"],
  ["Change the theme", "t"],
  ["Show this list", "?"],
];

const IN_A_SESSION: Shortcut[] = [
  ["Next and previous entry", "j", "k"],
  ["Next and previous refusal", "r", "R"],
  ["Next and previous match", "n", "N"],
  ["Latest entry", "e"],
];

export function Shortcuts({ onClose }: { onClose(): void }): VNode {
  const group = (title: string, shortcuts: Shortcut[]) => html`<section>
    <h3>${title}</h3>
    ${shortcuts.map(
      ([action, ...keys]) =>
        html`<p class="row shortcut"><span class="grow">${action}</span>${keys.map((key) => html`<kbd>${key}</kbd>`)}</p>`,
    )}
  </section>`;
  return html`<${Dialog} title="Keyboard shortcuts" onClose=${onClose}>
    ${group(
      "Go to",
      destinations().map(({ name, key }) => [name, "g", key]),
    )}
    ${group("Anywhere", ANYWHERE)}${group("In a session", IN_A_SESSION)}
    <p class="quiet small">failproofai ${about.value.version}</p>
  <//>`;
}
