import { join } from "node:path";
import { isClientPresent } from "../client-config.ts";
import { jsonHookFile } from "../json-hook-file.ts";
import type { AgentSettings } from "../settings.ts";
import { codexDir } from "./locations.ts";
import { diagnoseCodex, TRUST_HOOKS_STEP } from "./trust.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];

export const codexSettings: AgentSettings = {
  ...jsonHookFile({
    cli: "codex",
    commandKey: "command",
    group: () => ({}),
    // At the end of a session Codex waits 3 seconds at most, and warns of a longer timeout.
    options: (event) => ({ timeout: event === "SessionEnd" ? 3 : 60 }),
    isLegacy: (entry) => entry.timeout === 60_000,
  }),
  path(scope, { env, project }) {
    if (scope === "local") return undefined;
    return join(scope === "user" ? codexDir(env) : join(project, ".codex"), "hooks.json");
  },
  isPresent: (env) => isClientPresent("codex", codexDir(env), env),
  nativeEvents: (events) => EVENTS.filter((event) => events.includes(event)),
  trustSteps: () => [`Codex skips new and changed hooks until you trust them. ${TRUST_HOOKS_STEP}`],
  diagnose: diagnoseCodex,
  probe: (command, cwd) => ({
    event: "PreToolUse",
    payload: { hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } },
  }),
};
