import { html } from "htm/preact";
import type { VNode } from "preact";
import type { Example, Outcome } from "../../src/audit/model.ts";
import { baseName } from "../format.ts";
import { sessionHref } from "../links.ts";
import { Badge, type Look } from "./badges.ts";
import { Ago, relativePath } from "./text.ts";

const LOOKS: Record<Outcome, Look> = {
  ran: { name: "Ran", tone: "amber" },
  stopped: { name: "Was stopped", tone: "gray" },
  unknown: { name: "No result", tone: "gray" },
};

/** Past calls that a policy fires on, each a link into its session. */
export function ExampleList({ examples, target }: { examples: Example[]; target?: "_blank" }): VNode {
  return html`<ul class="list examples">
    ${examples.map(
      ({
        example,
        reason,
        cwd,
        folder,
        sessionId,
        entryId,
        timestamp,
        outcome,
      }) => html`<li class="row target">
        <a class="mono clip grow stretched" title=${reason} target=${target} href=${sessionHref({ id: sessionId, folder }, entryId)}>
          ${relativePath(example, cwd)}
        </a>
        <${Badge} ...${LOOKS[outcome]} />
        <span class="quiet small clip wide-only example-place">${baseName(cwd)}</span>
        <span class="quiet small example-time"><${Ago} moment=${timestamp} /></span>
      </li>`,
    )}
  </ul>`;
}
