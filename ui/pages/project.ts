import { html } from "htm/preact";
import type { VNode } from "preact";
import { Icon } from "../components/icon.ts";
import { Page } from "../components/layout.ts";
import { SessionFilters } from "../components/session-filters.ts";
import { Sessions, useSessions } from "../components/session-list.ts";
import { shortPath } from "../components/text.ts";
import { isEnabled } from "../data/about.ts";
import { baseName } from "../format.ts";
import { activityHref, policiesHref } from "../links.ts";

export function ProjectPage({ folder }: { folder: string }): VNode {
  const [sessions, newer] = useSessions(folder);
  const paths = sessions.data?.paths ?? [];
  const [project] = paths;
  const actions = html`
    <a class="button" href=${activityHref({ project })}><${Icon} name="activity" />Activity</a>
    <a class="button" href=${policiesHref({ project })}><${Icon} name="shield" />Policies</a>
  `;

  return html`<${Page} title=${project ? paths.map(baseName).join(", ") : "Project"} crumbs=${[["Projects", "/projects"]]}
    about=${paths.map(shortPath).join(", ") || folder} actions=${project && isEnabled("policies") && actions}>
    <${SessionFilters} searchLabel="Search the text of sessions" />
    <${Sessions} sessions=${sessions} showsProject=${paths.length > 1} />${newer}
  <//>`;
}
