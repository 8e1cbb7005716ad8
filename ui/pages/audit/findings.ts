import { html } from "htm/preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PolicyReport } from "../../../src/audit/model.ts";
import { Badge } from "../../components/badges.ts";
import { ExampleList } from "../../components/example-list.ts";
import { Card } from "../../components/layout.ts";
import { Empty } from "../../components/states.ts";
import { Ago, Sentence } from "../../components/text.ts";
import { isEnabled } from "../../data/about.ts";
import { useAction } from "../../data/action.ts";
import { useQuery } from "../../data/router.ts";
import { savePolicy } from "../../data/save.ts";
import { number } from "../../format.ts";

interface FindingsProps {
  title: string;
  results: PolicyReport[];
  none: string;
}

export function Findings({ title, results, none }: FindingsProps): VNode {
  if (results.length === 0)
    return html`<${Card} title=${title}><${Empty} icon="check" tone="green" title="Nothing found" text=${none} /><//>`;
  const isHabits = results[0]?.source === "audit-detector";
  return html`<${Card} title=${title}>
    <table class="table">
      <thead><tr>
        <th>${isHabits ? "Habit" : "Policy"}</th><th class="xs figure">Hits</th>
        <th class="xs figure" title="Calls that nothing stopped">Ran</th><th class="xs figure wide-only">Projects</th>
        <th class="sm figure">Last seen</th><th class="outcome figure">${!isHabits && "Now"}</th>
      </tr></thead>
      <tbody>${results.map((result) => html`<${Row} key=${result.name} ...${result} />`)}</tbody>
    </table>
  <//>`;
}

function Row(result: PolicyReport): VNode {
  const { displayTitle, impact, hits, outcomes, projects, lastSeen, examples } = result;
  const [isOpen, setOpen] = useState(false);
  return html`
    <tr class="target ${isOpen ? "open" : ""}">
      <td class="lead">
        <button type="button" class="name subject clip stretched" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
          <${Sentence} text=${displayTitle} />
        </button>
        <p class="quiet small ${isOpen ? "" : "clip"}"><${Sentence} text=${impact} /></p>
      </td>
      <td class="figure" data-unit=${hits === 1 ? "hit" : "hits"}>${number(hits)}</td>
      <td class="figure" data-unit="ran">${number(outcomes.ran)}</td>
      <td class="figure wide-only">${number(projects)}</td>
      <td class="figure quiet"><${Ago} moment=${lastSeen} /></td>
      <td class="figure push">${result.source === "builtin" && html`<${State} ...${result} />`}</td>
    </tr>
    ${isOpen && html`<tr class="details"><td class="lead" colspan="6"><div class="card"><${ExampleList} examples=${examples} /></div></td></tr>`}
  `;
}

function State({ name, enabledInConfig }: PolicyReport): VNode {
  const { isBusy, run } = useAction();
  const { project } = useQuery();
  if (enabledInConfig) return html`<${Badge} name="On" tone="green" icon="check" />`;
  if (!isEnabled("policies")) return html`<${Badge} name="Off" tone="gray" />`;
  const title = project ? "For all your projects, not only this one" : "For all your projects";
  return html`<button type="button" class="button small above" aria-label="Switch on ${name}" title=${title} disabled=${isBusy}
    onClick=${() => run(() => savePolicy({ policy: name, enabled: true }))}>Switch on</button>`;
}
