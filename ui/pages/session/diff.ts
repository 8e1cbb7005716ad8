import { html } from "htm/preact";
import type { VNode } from "preact";
import type { Diff, DiffLine } from "../../../src/sessions/model.ts";
import { Marked } from "../../components/text.ts";

const SIGNS = { same: " ", removed: "−", added: "+" };
const TONES = { same: undefined, removed: "red", added: "green" };

export function DiffStat({ diffs }: { diffs: Diff[] }): VNode {
  const lines = diffs.flatMap((diff) => diff.lines);
  const stat = (type: "added" | "removed") => {
    const { length } = lines.filter((line) => line.type === type);
    return (
      length > 0 && html`<span class="toned mono" data-tone=${TONES[type]}>${SIGNS[type]}${length}</span>`
    );
  };
  return html`${stat("added")}${stat("removed")}`;
}

interface DiffProps {
  lines: DiffLine[];
  path: string | false;
  needle?: string;
}

export function DiffView({ lines, path, needle }: DiffProps): VNode {
  return html`<div class="diff mono" tabindex="0">
    ${path && html`<div class="diff-path">${path}</div>`}
    ${lines.map(
      ({ type, text, beforeLine, afterLine }) => html`<div class="diff-line ${type}" data-tone=${TONES[type]}>
        <span>${afterLine ?? beforeLine}</span><span>${SIGNS[type]}</span>
        <pre><${Marked} text=${text} needle=${needle} /></pre>
      </div>`,
    )}
  </div>`;
}
