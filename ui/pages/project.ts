import { html } from "htm/preact";
import type { VNode } from "preact";
import type { SessionList } from "../../src/server/routes/projects.ts";
import { useHeld } from "../components/held.ts";
import { Icon } from "../components/icon.ts";
import { Page, Pager } from "../components/layout.ts";
import { SessionFilters } from "../components/session-filters.ts";
import { SessionTable } from "../components/session-table.ts";
import { loaded } from "../components/states.ts";
import { shortPath } from "../components/text.ts";
import { isEnabled } from "../data/about.ts";
import { useResource } from "../data/api.ts";
import { useQuery, withQuery } from "../data/router.ts";
import { baseName } from "../format.ts";
import { activityHref, policiesHref } from "../links.ts";
import { NoSessions } from "./projects.ts";

export function ProjectPage({ folder }: { folder: string }): VNode {
  const query = useQuery();
  const [sessions, newer] = useHeld(
    useResource<SessionList>(withQuery("/api/sessions", { ...query, folder }), query.q ? [] : ["sessions"]),
  );
  const paths = sessions.data?.paths ?? [];
  const [project] = paths;
  const actions = html`
    <a class="button" href=${activityHref({ project })}><${Icon} name="activity" />Activity</a>
    <a class="button" href=${policiesHref({ project })}><${Icon} name="shield" />Policies</a>
  `;
  const draw = (list: SessionList) => html`<div class="card ${sessions.isStale ? "stale" : ""}">
    ${
      list.items.length > 0
        ? html`<${SessionTable} rows=${list.items} needle=${query.q?.trim()} showsProject=${paths.length > 1} />`
        : html`<${NoSessions} isFiltered=${Object.keys(query).length > 0} />`
    }
    <${Pager} of=${list} />
  </div>`;

  return html`<${Page} title=${project ? paths.map(baseName).join(", ") : "Project"} crumbs=${[["Projects", "/projects"]]}
    about=${paths.map(shortPath).join(", ") || folder} actions=${project && isEnabled("policies") && actions}>
    <${SessionFilters} searchLabel="Search the text of sessions" />
    ${loaded(sessions, draw)}${newer}
  <//>`;
}
