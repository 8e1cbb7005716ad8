import { html } from "htm/preact";
import { type ComponentChildren, h, type VNode } from "preact";
import type { MarkdownNode } from "../../src/server/markdown.ts";
import { Marked } from "./text.ts";

const PLAIN_TAGS = /^(p|blockquote|ul|ol|pre|hr|br|table|thead|tbody|tr|th|td|em|strong|code|del)$/;

interface MarkdownProps {
  nodes: MarkdownNode[];
  needle?: string;
}

export function Markdown({ nodes, needle }: MarkdownProps): VNode {
  function draw(node: MarkdownNode): ComponentChildren {
    if (typeof node === "string") return html`<${Marked} text=${node} needle=${needle} />`;
    const { tag, href, start, checked, align } = node;
    const children = node.children.map(draw);
    if (tag === "a")
      return html`<a class="link" href=${href} title=${href} target="_blank" rel="noreferrer">${children}</a>`;
    // A reply's headings rank below the page's own.
    if (/^h\d$/.test(tag)) return html`<h3>${children}</h3>`;
    if (tag === "li") {
      const box =
        checked !== undefined &&
        html`<input type="checkbox" aria-label="Done" checked=${checked} disabled />`;
      return html`<li>${box}${children}</li>`;
    }
    return PLAIN_TAGS.test(tag) ? h(tag, { start, align }, children) : children;
  }
  return html`<div class="prose">${nodes.map(draw)}</div>`;
}
