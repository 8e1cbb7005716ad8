// How to run each real client headless, offline and without an account, against a scripted model.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import { type Call, type Script, startScriptedModel } from "./scripted-model.ts";

const clientsDir = join(import.meta.dir, "clients");
const clientPath = `${clientsDir}/node_modules/.bin:${clientsDir}/node_modules/.node/bin:/usr/local/bin:/usr/bin:/bin`;
const KEY = "made-up-key";
/** For a whole session, or a change on a screen. A loaded machine needs far more than the usual seconds. */
export const PATIENCE_MS = 180_000;
export const PROMPT = "Tidy the notes";

interface Launch {
  program: string[];
  /** What stands before the prompt, in a headless run and in a terminal. */
  headless: string[];
  interactive: string[];
  env?: Record<string, string>;
}

export interface DriveOptions {
  /** Use a model that edits through patches. */
  patches?: boolean;
  prompt?: string;
}

export interface Driver {
  /** The name after `--cli`. */
  name: string;
  /** The column in docs/agents.md. */
  title: string;
  package: string;
  shell(command: string): Call;
  /** A shell call that names its folder in a field of its own, where the client has one. */
  shellIn?(command: string, dir: string): Call;
  read(path: string): Call;
  write(path: string, content: string): Call;
  edit(path: string, from: string, to: string): Call;
  patch?(text: string): Call;
  /** Registers an MCP server named `vault`, and gives the call of its tool `get`. */
  addMcpServer(box: Sandbox, command: string, args: string[]): Call;
  /** Writes the client's settings for the model at `url`, and says how to start it. */
  launch(box: Sandbox, url: string, options: DriveOptions): Launch;
}

export const patchOf = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

function mergeJson(box: Sandbox, path: string, values: object) {
  box.write(path, { ...(box.exists(path) ? (Bun.JSONC.parse(box.read(path)) as object) : {}), ...values });
}

export function appendCodexConfig(box: Sandbox, toml: string) {
  mkdirSync(box.path("~/.codex"), { recursive: true });
  appendFileSync(box.path("~/.codex/config.toml"), `\n${toml}\n`);
}

export const CODEX_OFFLINE = [
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
  "feedback.enabled=false",
  "features.plugins=false",
  "features.apps=false",
  'web_search="disabled"',
].flatMap((setting) => ["-c", setting]);

export const codex: Driver = {
  name: "codex",
  title: "Codex",
  package: "@openai/codex",
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  shellIn: (cmd, workdir) => ({ tool: "exec_command", input: { cmd, workdir } }),
  read: (path) => codex.shell(`cat ${path}`),
  write: (path, content) => ({ tool: "apply_patch", input: patchOf(`*** Add File: ${path}`, `+${content}`) }),
  edit: (path, from, to) => ({
    tool: "apply_patch",
    input: patchOf(`*** Update File: ${path}`, "@@", `-${from}`, `+${to}`),
  }),
  patch: (input) => ({ tool: "apply_patch", input }),
  addMcpServer(box, command, args) {
    appendCodexConfig(
      box,
      `[mcp_servers.vault]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nrequired = true`,
    );
    return { namespace: "mcp__vault", tool: "get", input: {} };
  },
  launch(_box, url) {
    const provider = `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`;
    const model = ["-c", 'model="gpt-5.5"', "-c", 'model_provider="mock"', "-c", provider];
    return {
      program: ["codex", ...CODEX_OFFLINE, ...model, "-s", "workspace-write"],
      headless: ["exec"],
      // With a model that it knows, Codex first offers a newer one.
      interactive: ["--no-daemon", "-m", "mock-1"],
      env: { MOCK_KEY: KEY },
    };
  },
};

export const gemini: Driver = {
  name: "gemini",
  title: "Gemini CLI",
  package: "@google/gemini-cli",
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  shellIn: (command, dir_path) => ({ tool: "run_shell_command", input: { command, dir_path } }),
  read: (file_path) => ({ tool: "read_file", input: { file_path } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content: `${content}\n` } }),
  edit: (file_path, old_string, new_string) => ({
    tool: "replace",
    input: { file_path, old_string, new_string, instruction: "Change it" },
  }),
  addMcpServer(box, command, args) {
    mergeJson(box, "~/.gemini/settings.json", { mcpServers: { vault: { command, args } } });
    return { tool: "mcp_vault_get", input: {} };
  },
  launch(box, url) {
    mergeJson(box, "~/.gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    });
    return {
      program: ["gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
      headless: ["-p"],
      interactive: ["-i"],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
};

export const copilot: Driver = {
  name: "copilot",
  title: "Copilot CLI",
  package: "@github/copilot",
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  read: (path) => ({ tool: "view", input: { path } }),
  write: (path, content) => ({ tool: "create", input: { path, file_text: `${content}\n` } }),
  edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
  patch: (input) => ({ tool: "apply_patch", input }),
  addMcpServer(box, command, args) {
    box.write("~/.copilot/mcp-config.json", {
      mcpServers: { vault: { type: "local", command, args, tools: ["*"] } },
    });
    return { tool: "vault-get", input: {} };
  },
  launch: (_box, url, { patches }) => ({
    program: ["copilot", "--allow-all-tools", "--no-auto-update", "--disable-builtin-mcps"],
    headless: ["-p"],
    interactive: ["-i"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: patches ? "gpt-5.4" : "mock-1",
      COPILOT_PROVIDER_WIRE_API: patches ? "responses" : "completions",
    },
  }),
};

export const opencode: Driver = {
  name: "opencode",
  title: "OpenCode",
  package: "opencode-ai",
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  shellIn: (command, workdir) => ({ tool: "bash", input: { command, workdir, description: "Run it" } }),
  read: (filePath) => ({ tool: "read", input: { filePath } }),
  write: (filePath, content) => ({ tool: "write", input: { filePath, content: `${content}\n` } }),
  edit: (filePath, oldString, newString) => ({ tool: "edit", input: { filePath, oldString, newString } }),
  patch: (patchText) => ({ tool: "apply_patch", input: { patchText } }),
  addMcpServer(box, command, args) {
    mergeJson(box, "~/.config/opencode/opencode.json", {
      mcp: { vault: { type: "local", command: [command, ...args] } },
    });
    return { tool: "vault_get", input: {} };
  },
  launch(box, url, { patches }) {
    const model = patches ? "gpt-5" : "mock-1";
    const options = { baseURL: `${url}/v1`, apiKey: KEY };
    mergeJson(box, "~/.config/opencode/opencode.json", {
      model: `mock/${model}`,
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { [model]: { name: model } } } },
      autoupdate: false,
      share: "disabled",
      snapshot: false,
      lsp: false,
      formatter: false,
    });
    return {
      program: ["opencode"],
      headless: ["run"],
      interactive: ["--prompt"],
      env: {
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        npm_config_offline: "true",
      },
    };
  },
};

export const pi: Driver = {
  name: "pi",
  title: "Pi",
  package: "@earendil-works/pi-coding-agent",
  shell: (command) => ({ tool: "bash", input: { command } }),
  read: (path) => ({ tool: "read", input: { path } }),
  write: (path, content) => ({ tool: "write", input: { path, content: `${content}\n` } }),
  edit: (path, oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } }),
  addMcpServer(box, command, args) {
    box.write("~/.pi/agent/mcp.json", { mcpServers: { vault: { command, args, exposure: "direct" } } });
    return { tool: "mcp__vault__get", input: {} };
  },
  launch(box, url) {
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "mock-1" }] };
    box.write("~/.pi/agent/models.json", { providers: { mock } });
    return {
      program: ["pi", "--offline", "--model", "mock/mock-1"],
      headless: ["-p"],
      interactive: [],
      env: { PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" },
    };
  },
};

export const drivers = [codex, gemini, copilot, opencode, pi];

export function clientEnv(box: Sandbox) {
  const tmp = join(box.root, "tmp");
  mkdirSync(tmp, { recursive: true });
  return { PATH: `${join(box.root, "bin")}:${clientPath}`, TMPDIR: tmp, DO_NOT_TRACK: "1" };
}

/** Runs one session of a real client. Every scripted call must be harmless if it runs. */
export async function drive(driver: Driver, box: Sandbox, steps: Script, options: DriveOptions = {}) {
  await using model = startScriptedModel(steps);
  const { program, headless, env } = driver.launch(box, model.url, options);
  const run = await box.exec([...program, ...headless, options.prompt ?? PROMPT], {
    env: { ...clientEnv(box), ...env },
    timeoutMs: PATIENCE_MS,
  });
  return { ...run, modelSaw: model.saw };
}
