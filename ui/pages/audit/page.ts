import { html } from "htm/preact";
import type { VNode } from "preact";
import type { AuditReport, Day } from "../../../src/audit/model.ts";
import { BarChart, type Column, type Series } from "../../components/chart.ts";
import { Select } from "../../components/controls.ts";
import { Page, Stat } from "../../components/layout.ts";
import { AgentSelect, ProjectSelect } from "../../components/selects.ts";
import { Empty, loaded, Notice } from "../../components/states.ts";
import { useResource } from "../../data/api.ts";
import { setFilters, useQuery, withQuery } from "../../data/router.ts";
import { day, number } from "../../format.ts";
import { Findings } from "./findings.ts";
import { Secrets } from "./secrets.ts";

const DAY_MS = 86_400_000;
const CHARTED_DAYS = { least: 7, most: 60 };
const SERIES: Series[] = [
  { name: "Flagged calls", tone: "red" },
  { name: "Wasteful calls", tone: "blue" },
];
const PERIODS = [
  ["", "Any time"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
];

export function AuditPage(): VNode {
  const { project, cli, since } = useQuery();
  const audit = useResource<AuditReport>(withQuery("/api/audit", { project, cli, since }), ["config"]);
  const actions = html`
    <${ProjectSelect} />
    <${AgentSelect} />
    <${Select} label="Period" value=${since} choices=${PERIODS} onChange=${(since: string) => setFilters({ since })} />
  `;
  return html`<${Page} title="Audit" about="Past sessions, replayed through the built-in policies. Nothing is run." actions=${actions}>
    ${loaded(audit, (report) => html`<div class="stack loose ${audit.isStale ? "stale" : ""}"><${Report} ...${report} /></div>`, "Replaying your sessions. The first time takes longest.")}
  <//>`;
}

function Report({ totals, results, secrets, days, problems }: AuditReport): VNode {
  const notices = problems.map((text) => html`<${Notice} tone="amber" text=${text} />`);
  if (totals.calls === 0) {
    const text = "No agent has made a tool call here in this period.";
    return html`${notices}<div class="card"><${Empty} icon="history" title="Nothing to replay" text=${text} /></div>`;
  }
  const sum = (field: "flagged" | "habits") =>
    number(days.reduce((total, counts) => total + counts[field], 0));
  const [policies, habits] = [false, true].map((isHabit) =>
    results.filter(({ source }) => (source === "audit-detector") === isHabit),
  );
  return html`
    ${notices}
    <section class="card" aria-label="Summary">
      <div class="stats ruled">
        <${Stat} name="Sessions" value=${number(totals.sessions)} />
        <${Stat} name="Tool calls" value=${number(totals.calls)} />
        <${Stat} ...${SERIES[0]} value=${sum("flagged")} />
        <${Stat} ...${SERIES[1]} value=${sum("habits")} />
        <${Stat} name="Leaked secrets" value=${number(secrets?.length ?? 0)} />
      </div>
      <div class="card-body"><${BarChart} label="Flagged calls by day" series=${SERIES} columns=${columnsOf(days)} /></div>
    </section>
    ${secrets?.length ? html`<${Secrets} secrets=${secrets} />` : null}
    <${Findings} title="What the policies would catch" results=${policies} none="No built-in policy fires on any of these calls." />
    <${Findings} title="Wasteful habits" results=${habits} none="No wasteful habit shows in these calls." />
  `;
}

/** Every day up to the last one with a call, the quiet ones too. */
function columnsOf(days: Day[]): Column[] {
  const byTime = new Map(days.map((counts) => [Date.parse(counts.date), counts]));
  const last = Math.max(...byTime.keys());
  const span = (last - Math.min(...byTime.keys())) / DAY_MS + 1;
  const length = Math.min(CHARTED_DAYS.most, Math.max(CHARTED_DAYS.least, span));
  return Array.from({ length }, (_, index) => {
    const time = last - (length - 1 - index) * DAY_MS;
    const { flagged = 0, habits = 0 } = byTime.get(time) ?? {};
    // Without its Z, the date is read on the local clock.
    return { label: day(new Date(time).toISOString().slice(0, -1)), values: [flagged, habits] };
  });
}
