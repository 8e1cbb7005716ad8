// Grants in a scratch home what a user grants at each client's own prompt.
import type { Sandbox } from "../support/sandbox.ts";
import { appendCodexConfig, CODEX_OFFLINE, clientEnv, type Driver } from "./drivers.ts";

/** The hooks as the real Codex lists them, each with its `key` and `currentHash`. */
async function listCodexHooks(box: Sandbox): Promise<any[]> {
  await using server = Bun.spawn(["codex", "app-server", ...CODEX_OFFLINE], {
    cwd: box.project,
    env: { ...box.env, ...clientEnv(box) },
    stdin: "pipe",
    stderr: "ignore",
  });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [box.project] } },
  ];
  for (const request of requests) server.stdin.write(`${JSON.stringify(request)}\n`);
  let received = "";
  for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
    received += chunk;
    const lines = received.split("\n").slice(0, -1);
    const answer = lines.map((line) => JSON.parse(line)).find(({ id }) => id === 2);
    if (!answer) continue;
    server.stdin.end();
    return answer.result.data.flatMap(({ hooks }) => hooks);
  }
  throw new Error("codex app-server ended without listing its hooks");
}

async function trustCodex(box: Sandbox) {
  appendCodexConfig(box, `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"`);
  for (const { key, currentHash } of await listCodexHooks(box)) {
    appendCodexConfig(box, `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`);
  }
}

/** Trusts the folder that holds the project or, in Codex, the project and the hooks installed so far. */
export async function grantTrust({ name }: Driver, box: Sandbox) {
  const folder = box.path("..");
  if (name === "codex") await trustCodex(box);
  if (name === "gemini") box.write("~/.gemini/trustedFolders.json", { [folder]: "TRUST_FOLDER" });
  if (name === "copilot") box.write("~/.copilot/config.json", { trustedFolders: [folder] });
  if (name === "pi") box.write("~/.pi/agent/trust.json", { [folder]: true });
}
