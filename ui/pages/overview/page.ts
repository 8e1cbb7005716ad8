import { html } from "htm/preact";
import type { VNode } from "preact";
import type { Overview, Range } from "../../../src/server/routes/overview.ts";
import type { Outcome } from "../../../src/sessions/outcome.ts";
import { OUTCOME_LOOKS } from "../../components/badges.ts";
import { BarChart, type Rank, Ranking } from "../../components/chart.ts";
import { Segments } from "../../components/controls.ts";
import { Card, Page, Stat } from "../../components/layout.ts";
import { Empty, loaded } from "../../components/states.ts";
import { shortPath } from "../../components/text.ts";
import { isEnabled } from "../../data/about.ts";
import { useResource } from "../../data/api.ts";
import { setFilters, useQuery, withQuery } from "../../data/router.ts";
import { baseName, clock, day, number } from "../../format.ts";
import { activityHref } from "../../links.ts";
import { LatestRefusals, LatestSessions } from "./latest.ts";
import { Protection } from "./protection.ts";

const CHARTED: Outcome[] = ["stopped", "asked", "redacted", "instructed", "observed"];
const RANGES: [Range, string][] = [
  ["24h", "24 hours"],
  ["7d", "7 days"],
  ["14d", "14 days"],
  ["30d", "30 days"],
];

export function OverviewPage(): VNode {
  const { range = "14d" } = useQuery();
  const overview = useResource<Overview>(withQuery("/api/overview", { range }), ["activity"]);
  const picker = html`<${Segments} label="Period" value=${range} choices=${RANGES}
    onChange=${(range: string) => setFilters({ range })} />`;
  return html`<${Page} title="Overview" actions=${picker}>
    <${Protection} />
    ${loaded(overview, (data) => html`<${Figures} ...${data} />`)}
  <//>`;
}

function Figures(overview: Overview): VNode {
  const since = overview.buckets[0]?.start;
  const policies = overview.policies.map(
    ([policy, count]): Rank => ({ label: policy, count, href: activityHref({ policy, since }) }),
  );
  const projects = overview.projects.map(
    ([project, count]): Rank => ({
      label: baseName(project),
      title: shortPath(project),
      count,
      href: activityHref({ project, since }),
    }),
  );
  const ranking = (title: string, ranks: Rank[]) =>
    ranks.length > 0 && html`<${Card} title=${title}><${Ranking} ranks=${ranks} /><//>`;

  return html`<div class="columns">
    <div class="stack">
      <${Decisions} ...${overview} />
      <${LatestRefusals} refusals=${overview.refusals} />
    </div>
    <div class="stack">
      ${isEnabled("projects") && html`<${LatestSessions} />`}
      ${ranking("Top policies", policies)}${ranking("Top projects", projects)}
    </div>
  </div>`;
}

function Decisions({ buckets, totals, unit }: Overview): VNode {
  const columns = buckets.map(({ start, counts }) => ({
    label: unit === "hour" ? clock(start) : day(start),
    values: CHARTED.map((outcome) => counts[outcome] ?? 0),
  }));
  const series = CHARTED.map((outcome) => OUTCOME_LOOKS[outcome]);
  const stat = (outcome: Outcome) =>
    html`<${Stat} ...${OUTCOME_LOOKS[outcome]} value=${number(totals[outcome] ?? 0)}
      href=${activityHref({ outcome, since: buckets[0]?.start })} />`;
  return html`<section class="card" aria-label="Decisions">
    <div class="stats ruled">${CHARTED.map(stat)}</div>
    ${
      Object.keys(totals).length > 0
        ? html`<div class="card-body"><${BarChart} label="Decisions over time" series=${series} columns=${columns} /></div>`
        : html`<${Empty} icon="activity" title="No decisions in this period" text="The chart fills in as policies step in.">
          ${isEnabled("audit") && html`<a class="button" href="/audit">Audit past sessions</a>`}
        <//>`
    }
  </section>`;
}
