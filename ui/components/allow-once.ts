import { html } from "htm/preact";
import type { VNode } from "preact";
import type { ActivityRow } from "../../src/server/routes/activity.ts";
import { isEnabled } from "../data/about.ts";
import { useAction } from "../data/action.ts";
import { post } from "../data/api.ts";
import { clock } from "../format.ts";

export function AllowOnce({ entry }: { entry: ActivityRow }): VNode | null {
  const { isBusy, run } = useAction();
  if (!entry.canAllow || !isEnabled("policies")) return null;
  async function allow(): Promise<string> {
    const { expiresAt } = await post<{ expiresAt: string }>("/api/allow", { id: entry.id });
    return `This call may run once, until ${clock(expiresAt)}. Tell the agent to try it again.`;
  }
  return html`<button type="button" class="button small above" disabled=${isBusy} onClick=${() => run(allow)}>
    Allow once
  </button>`;
}
