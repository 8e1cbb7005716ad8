import { html } from "htm/preact";
import type { ComponentChildren, VNode } from "preact";
import type { Resource } from "../data/api.ts";
import type { Tone } from "./badges.ts";
import { Icon, type IconName } from "./icon.ts";
import { Sentence } from "./text.ts";

interface EmptyProps {
  icon: IconName;
  title: string;
  text: string;
  tone?: Tone;
  children?: ComponentChildren;
}

export function Empty({ icon, title, text, tone = "gray", children }: EmptyProps): VNode {
  return html`<div class="state">
    <span class="emblem" data-tone=${tone}><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    <p><${Sentence} text=${text} /></p>
    ${children}
  </div>`;
}

export function Skeleton({ text }: { text?: string }): VNode {
  return html`<div class="skeleton" role="status" aria-label="Loading">
    ${text && html`<p class="quiet">${text}</p>`}
    ${Array.from({ length: 6 }, () => html`<span />`)}
  </div>`;
}

export function Notice({ tone, text }: { tone: Tone; text: string }): VNode {
  return html`<div class="notice" data-tone=${tone}>
    <${Icon} name=${tone === "red" || tone === "amber" ? "warning" : "info"} />
    <p><${Sentence} text=${text} /></p>
  </div>`;
}

/** What a resource looks like: its data drawn by `draw`, its error, or a placeholder. */
export function loaded<Data>(
  resource: Resource<Data>,
  draw: (data: Data) => ComponentChildren,
  waitingText?: string,
): ComponentChildren {
  const { data, error, retry } = resource;
  if (data !== undefined) return draw(data);
  if (!error) return html`<div class="card"><${Skeleton} text=${waitingText} /></div>`;
  const title = error.status === 404 ? "Not found" : "This could not be loaded";
  return html`<div class="card" role="alert">
    <${Empty} icon="warning" tone="amber" title=${title} text=${error.message}>
      <button type="button" class="button" onClick=${retry}>Try again</button>
    <//>
  </div>`;
}
