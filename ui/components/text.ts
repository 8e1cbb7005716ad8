import { html } from "htm/preact";
import type { ComponentChildren, VNode } from "preact";
import { about } from "../data/about.ts";
import { Store, useStore } from "../data/store.ts";
import { ago, fullTime, type Moment } from "../format.ts";

const minute = new Store(0);
setInterval(() => minute.set(minute.value + 1), 60_000);

export function shortPath(path: string): string {
  const base = about.value.home;
  return base && `${path}/`.startsWith(`${base}/`) ? `~${path.slice(base.length)}` : path;
}

export function Ago({ moment }: { moment: Moment | undefined }): VNode | null {
  useStore(minute);
  return moment ? html`<time title=${fullTime(moment)}>${ago(moment)}</time>` : null;
}

/** One of the product's own messages, which mark commands with backticks. */
export function Sentence({ text }: { text: string }): ComponentChildren {
  const { home } = about.value;
  const prose = (part: string) => (home ? part.replaceAll(`${home}/`, "~/") : part);
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? html`<code class="inline-code">${part}</code>` : prose(part)));
}

export function Marked({ text, needle }: { text: string; needle: string | undefined }): ComponentChildren {
  if (!needle) return text;
  const parts = text.split(new RegExp(`(${RegExp.escape(needle)})`, "i"));
  return parts.map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part));
}

/** `text` without the project's folder in front, if it is a path in there. */
export function relativePath(text: string, project: string): string {
  return project && text.startsWith(`${project}/`) ? text.slice(project.length + 1) : text;
}
