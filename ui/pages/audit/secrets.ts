import { html } from "htm/preact";
import type { VNode } from "preact";
import type { LeakedSecret } from "../../../src/audit/model.ts";
import { Icon } from "../../components/icon.ts";
import { Card } from "../../components/layout.ts";
import { Ago } from "../../components/text.ts";
import { count } from "../../format.ts";
import { sessionHref } from "../../links.ts";

const MAX_SHOWN = 25;

export function Secrets({ secrets }: { secrets: LeakedSecret[] }): VNode {
  const row = ({
    kind,
    masked,
    transcriptCount,
    lastSeen,
    transcripts: [latest],
  }: LeakedSecret) => html`<li class="row wrap target">
    <span class="toned row" data-tone="violet"><${Icon} name="key" /></span>
    <a class="name stretched" href=${latest && sessionHref({ id: latest.sessionId, folder: latest.folder }, latest.entryId)}>${kind}</a>
    <code class="quiet clip">${masked}</code>
    <span class="quiet small push">in ${count(transcriptCount, "transcript")}, last <${Ago} moment=${lastSeen} /></span>
  </li>`;
  const aside = html`<span class="quiet small">They sit in transcripts on this machine. Rotate the real ones.</span>`;
  return html`<${Card} title="Leaked secrets" aside=${aside}>
    <ul class="list">
      ${secrets.slice(0, MAX_SHOWN).map(row)}
      ${secrets.length > MAX_SHOWN && html`<li class="quiet"><code>failproofai audit</code> lists all ${secrets.length}.</li>`}
    </ul>
  <//>`;
}
