import { html } from "htm/preact";
import type { VNode } from "preact";
import type { ScopedPolicy } from "../../../src/server/routes/policies.ts";
import { Badge, type Look } from "../../components/badges.ts";
import { SearchBox, Segments, Switch } from "../../components/controls.ts";
import { Icon } from "../../components/icon.ts";
import { Card } from "../../components/layout.ts";
import { Empty } from "../../components/states.ts";
import { Sentence } from "../../components/text.ts";
import { useAction } from "../../data/action.ts";
import { setFilters, useQuery } from "../../data/router.ts";
import { savePolicy } from "../../data/save.ts";
import type { BoardProps } from "./page.ts";

interface ListProps extends BoardProps {
  onEdit(name: string, isSwitchingOn?: boolean): void;
}

export function PolicyList(props: ListProps): VNode {
  const { q = "", state } = useQuery();
  const { policies } = props.board;
  const on = policies.filter((policy) => policy.enabled).length;
  const shown = policies.filter(
    ({ name, description, category, enabled }) =>
      (!state || enabled === (state === "on")) &&
      `${name} ${description} ${category}`.toLowerCase().includes(q.trim().toLowerCase()),
  );
  const states = [
    ["", "All"],
    ["on", `On ${on}`],
    ["off", `Off ${policies.length - on}`],
  ];
  return html`
    <div class="toolbar">
      <${SearchBox} label="Search policies" value=${q} onChange=${(q: string) => setFilters({ q })} />
      <${Segments} label="State" value=${state} choices=${states} onChange=${(state: string) => setFilters({ state })} />
    </div>
    ${[...Map.groupBy(shown, (policy) => policy.category)].map(
      ([category, members]) => html`<${Card} key=${category} title=${category}>
        <ul class="list">${members.map((policy) => html`<${Row} key=${policy.name} ...${props} policy=${policy} />`)}</ul>
      <//>`,
    )}
    ${shown.length === 0 && html`<div class="card"><${Empty} icon="search" title="No policy matches" text="Try other words." /></div>`}
  `;
}

function Row({ policy, where, onEdit }: ListProps & { policy: ScopedPolicy }): VNode {
  const { name, description, enabled, isListedHere } = policy;
  const { isBusy, run } = useAction();
  // Switching on goes by the editor, which shows first what that would have stopped.
  const onSwitch = (isOn: boolean) =>
    isOn ? onEdit(name, true) : run(() => savePolicy({ ...where, policy: name, enabled: false }));
  return html`<li class="policy target">
    <${Switch} label=${name} isOn=${enabled} disabled=${enabled && !isListedHere} onChange=${(isOn: boolean) => isBusy || onSwitch(isOn)} />
    <div class="grow">
      <div class="row wrap">
        <button type="button" class="name stretched" onClick=${() => onEdit(name)}>${name}</button>
        ${labelsOf(policy).map(Badge)}
      </div>
      <p class="quiet small"><${Sentence} text=${description} /></p>
    </div>
    <span class="quiet row"><${Icon} name="right" /></span>
  </li>`;
}

function labelsOf({
  enabled,
  enabledBy,
  isListedHere,
  mode,
  params,
  hint,
  settingsFrom,
}: ScopedPolicy): Look[] {
  const labels: Look[] = [];
  if (enabled && !isListedHere) labels.push({ name: `On in ${enabledBy.join(", ")} scope`, tone: "gray" });
  if (mode === "ask") labels.push({ name: "Asks", tone: "amber", icon: "question" });
  if (mode === "observe") labels.push({ name: "Observes", tone: "gray", icon: "eye" });
  if (hint || params.some((param) => param.from !== "default"))
    labels.push({ name: `Tuned in ${settingsFrom} scope`, tone: "blue" });
  return labels;
}
