import { Sandbox } from "../support/sandbox.ts";

export const ALL_GATES = ["commit", "push", "pr", "no-conflicts", "ci-green"];

export function gated(box: Sandbox, gates: string[], params: object = {}) {
  const enabledPolicies = gates.map((gate) => `require-${gate}-before-stop`);
  box.configure({
    enabledPolicies,
    policyParams: Object.fromEntries(enabledPolicies.map((name) => [name, params])),
  });
  return box;
}

export function commit(box: Sandbox, file: string, content = file) {
  box.write(file, content);
  box.git("add", "--", file);
  box.git("commit", "-m", `Change ${file}`);
}

/** A repository with a remote, on the branch `cart` with one commit of its own. */
export function onBranch(...gates: string[]) {
  const box = gated(new Sandbox().initRepository({ remote: true }), gates);
  box.git("switch", "-c", "cart");
  commit(box, "cart.js");
  return box;
}

/** `refused: <reason>`, `told: <notice>` or `silent`. */
export async function stop(box: Sandbox, fields: object = {}) {
  const { exitCode, stderr, notice } = await box.hook("Stop", fields);
  if (exitCode === 2) return `refused: ${stderr}`;
  return notice ? `told: ${notice}` : `silent${stderr}`;
}
