// Posts `{ "text": … }` to a chat webhook when the agent waits for you. A webhook's URL is a secret:
// keep this file in ~/.failproofai/policies, and set `url` in your own config.
import { basename } from "node:path";
import { allow, customPolicies } from "failproofai";

customPolicies.add({
  name: "notify-webhook",
  description: "Posts the agent's notifications to a webhook.",
  match: { events: ["Notification"] },
  params: { url: { type: "string", default: "", description: "Nothing is posted until it is set." } },
  async fn({ payload, projectRoot, params }) {
    if (!params.url) return allow();
    // Await it: the hook ends as soon as the last policy has answered.
    const response = await fetch(params.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ text: `${basename(projectRoot)}: ${payload.message}` }),
      signal: AbortSignal.timeout(3000),
    });
    if (!response.ok) throw new Error(`the webhook answered with status ${response.status}`);
    return allow();
  },
  examples: { passes: [{ event: "Notification", payload: { message: "Claude is waiting for your input" } }] },
});
