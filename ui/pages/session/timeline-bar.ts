import { html } from "htm/preact";
import type { VNode } from "preact";
import type { SessionHead, Show } from "../../../src/server/routes/session.ts";
import { type Choice, IconButton, SearchBox, Select } from "../../components/controls.ts";
import { Icon } from "../../components/icon.ts";
import { useResource } from "../../data/api.ts";
import { useKeys } from "../../data/keys.ts";
import { type Query, setFilters, useQuery, withQuery } from "../../data/router.ts";
import { useStore } from "../../data/store.ts";
import { count, number } from "../../format.ts";
import type { Scroller } from "./scroller.ts";

const SHOWS: [Show | "", string][] = [
  ["", "Everything"],
  ["conversation", "Conversation"],
  ["calls", "Tool calls"],
  ["decisions", "Policy decisions"],
  ["refusals", "Refusals"],
  ["errors", "Errors"],
];

interface BarProps {
  url: string;
  view: Query;
  tools: SessionHead["tools"];
  scroller: Scroller;
}

export function TimelineBar({ url, view, tools, scroller }: BarProps): VNode {
  const { q, show, tool } = useQuery();
  const { window, current } = useStore(scroller.state);
  const { refusals = [], total = 0, offset = 0, entries = [] } = window ?? {};
  // `total` is in the address only to search again when the session has grown.
  const found = useResource<number[]>(
    q?.trim() && window ? withQuery(`${url}/find`, { ...view, q, total }) : undefined,
  );
  const matches = found.data ?? [];

  /** Goes to the nearest of `positions` in one direction, and round at the ends. */
  function step(positions: number[], isBack = false): void {
    const { cursor } = scroller;
    const at = isBack
      ? (positions.findLast((position) => position < cursor) ?? positions.at(-1))
      : (positions.find((position) => position > cursor) ?? positions[0]);
    if (at !== undefined) scroller.jumpTo({ at });
  }
  const toEnd = () => total > 0 && scroller.jumpTo({ at: total - 1 });
  useKeys({
    n: () => step(matches),
    N: () => step(matches, true),
    r: () => step(refusals),
    R: () => step(refusals, true),
    j: () => scroller.jumpTo({ at: Math.min(total - 1, Math.floor(scroller.cursor) + 1) }),
    k: () => scroller.jumpTo({ at: Math.max(0, Math.ceil(scroller.cursor) - 1) }),
    e: toEnd,
    // The browser would glide there, and stop short as entries load on the way.
    End: toEnd,
    Home: () => scrollTo(0, 0),
  });

  const index = entries.findIndex((entry) => entry.id === current);
  const nth = index < 0 ? 0 : matches.indexOf(offset + index) + 1;
  const tally = nth > 0 ? `${nth} of ${number(matches.length)}` : count(matches.length, "match", "matches");
  const toolChoices = tools.map(({ name, calls }): Choice => [name, `${name} (${number(calls)})`]);

  return html`<div class="toolbar timeline-bar">
    <${SearchBox} label="Find in this session" value=${q} onChange=${(q: string) => setFilters({ q })}
      onEnter=${(event: KeyboardEvent) => step(matches, event.shiftKey)} />
    ${
      q &&
      html`<div class="row find-steps">
        <span class="quiet small" role="status">${found.error?.message ?? (found.isStale ? "Searching…" : tally)}</span>
        <${IconButton} icon="up" label="Previous match" onClick=${() => step(matches, true)} />
        <${IconButton} icon="down" label="Next match" onClick=${() => step(matches)} />
      </div>`
    }
    <${Select} label="Show" value=${show} choices=${SHOWS} onChange=${(show: string) => setFilters({ show })} />
    <${Select} label="Tool" value=${tool} choices=${[["", "All tools"], ...toolChoices]}
      onChange=${(tool: string) => setFilters({ tool })} />
    <button type="button" class="button" aria-label="Next refusal" disabled=${refusals.length === 0} onClick=${() => step(refusals)}>
      <span class="toned row" data-tone="red"><${Icon} name="stop" /></span>
      <span>Next<span class="wide-only"> refusal</span></span><kbd class="wide-only">r</kbd>
    </button>
    <${IconButton} icon="end" label="Go to the latest entry" onClick=${toEnd} />
  </div>`;
}
