import { html } from "htm/preact";
import type { VNode } from "preact";
import type { Paged } from "../../src/server/paging.ts";
import type { SessionList } from "../../src/server/routes/projects.ts";
import type { ProjectSummary } from "../../src/sessions/model.ts";
import { AgentBadge, RefusalCount } from "../components/badges.ts";
import { useHeld } from "../components/held.ts";
import { Card, Page, Pager } from "../components/layout.ts";
import { SessionFilters } from "../components/session-filters.ts";
import { SessionTable } from "../components/session-table.ts";
import { Empty, loaded } from "../components/states.ts";
import { Ago, shortPath } from "../components/text.ts";
import { useResource } from "../data/api.ts";
import { useQuery, withQuery } from "../data/router.ts";
import { baseName, number } from "../format.ts";
import { projectHref } from "../links.ts";

const LATEST_SESSIONS = 8;

export function ProjectsPage(): VNode {
  const query = useQuery();
  const { q, page, ...filters } = query;
  // While searching, the pages are those of the sessions found. A search reads every transcript, so it is not live.
  const [projects, newer] = useHeld(
    useResource<Paged<ProjectSummary>>(withQuery("/api/projects", q ? { ...filters, q } : query), [
      "sessions",
    ]),
  );
  const [sessions, newerSessions] = useHeld(
    useResource<SessionList>(withQuery("/api/sessions", q ? query : filters), q ? [] : ["sessions"]),
  );
  const isFiltered = Object.keys(query).length > 0;

  const drawProjects = (list: Paged<ProjectSummary>) =>
    list.items.length > 0
      ? html`<div class="card"><${ProjectTable} projects=${list.items} />${!q && html`<${Pager} of=${list} />`}</div>`
      : !q && html`<div class="card"><${NoSessions} isFiltered=${isFiltered} /></div>`;

  const drawSessions = (list: SessionList) => {
    if (list.items.length === 0) return q && html`<div class="card"><${NoSessions} isFiltered /></div>`;
    return html`<${Card} title=${q ? "Sessions that mention it" : "Latest sessions"}>
      <${SessionTable} rows=${q ? list.items : list.items.slice(0, LATEST_SESSIONS)} needle=${q?.trim()} showsProject />
      ${q && html`<${Pager} of=${list} />`}
    <//>`;
  };

  return html`<${Page} title="Projects" about="Every folder that an agent has worked in.">
    <${SessionFilters} searchLabel="Search projects and the text of sessions" />
    ${loaded(projects, drawProjects)}
    ${projects.data && html`<div class=${sessions.isStale ? "stale" : ""}>${loaded(sessions, drawSessions)}</div>`}
    ${newer || newerSessions}
  <//>`;
}

export function NoSessions({ isFiltered }: { isFiltered: boolean }): VNode {
  if (!isFiltered) {
    const text = "Start a coding agent in any folder. Its session shows up here as it works.";
    return html`<${Empty} icon="folder" title="No sessions yet" text=${text} />`;
  }
  return html`<${Empty} icon="search" title="No session matches" text="Try other words, another agent or a longer period.">
    <a class="button" href=${location.pathname}>Clear the filters</a>
  <//>`;
}

function ProjectTable({ projects }: { projects: ProjectSummary[] }): VNode {
  const { cli } = useQuery();
  return html`<table class="table">
    <thead><tr>
      <th>Project</th><th class="lg">Agents</th><th class="xs figure">Sessions</th>
      <th class="xs figure">Refusals</th><th class="sm figure">Last active</th>
    </tr></thead>
    <tbody>
      ${projects.map(
        ({
          folder,
          path,
          agents,
          sessions,
          refusals,
          lastActiveAt,
        }) => html`<tr class="target" key=${folder + path}>
          <td class="lead">
            <a class="name clip stretched" href=${withQuery(projectHref(folder), { cli })}>${baseName(path)}</a>
            <div class="clip quiet small">${shortPath(path)}</div>
          </td>
          <td><div class="row wrap">${agents.map((agent) => html`<${AgentBadge} agent=${agent} />`)}</div></td>
          <td class="figure" data-unit=${sessions === 1 ? "session" : "sessions"}>${number(sessions)}</td>
          <td class="figure ${refusals ? "" : "wide-only"}"><${RefusalCount} count=${refusals} /></td>
          <td class="figure quiet push"><${Ago} moment=${lastActiveAt} /></td>
        </tr>`,
      )}
    </tbody>
  </table>`;
}
