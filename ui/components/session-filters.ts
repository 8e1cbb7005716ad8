import { html } from "htm/preact";
import type { VNode } from "preact";
import type { Preset } from "../../src/server/routes/projects.ts";
import { setFilters, useQuery } from "../data/router.ts";
import { SearchBox, Select, typedIn } from "./controls.ts";
import { FilterChip } from "./filter-chip.ts";
import { AgentSelect } from "./selects.ts";

const PERIODS: [Preset | "", string][] = [
  ["", "Any time"],
  ["last-hour", "Last hour"],
  ["today", "Today"],
  ["last-7-days", "Last 7 days"],
  ["last-30-days", "Last 30 days"],
  ["custom", "Between dates"],
];

export function SessionFilters({ searchLabel }: { searchLabel: string }): VNode {
  const query = useQuery();
  const preset = query.preset ?? (query.from || query.to ? "custom" : "");
  const dateInput = (name: string, label: string) =>
    html`<input class="input" type="date" aria-label=${label} defaultValue=${query[name]} max="9999-12-31"
      onChange=${(event: Event) => setFilters({ preset, [name]: typedIn(event) })} />`;
  return html`<div class="toolbar">
    <${SearchBox} label=${searchLabel} value=${query.q} onChange=${(q: string) => setFilters({ q })} />
    <${AgentSelect} />
    <${Select} label="Period" value=${preset} choices=${PERIODS}
      onChange=${(preset: string) => setFilters({ preset, from: undefined, to: undefined })} />
    ${preset === "custom" && [dateInput("from", "From"), dateInput("to", "To")]}
    <${FilterChip} name="sid" label="Session id" />
  </div>`;
}
