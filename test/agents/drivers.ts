// How to run each real client headless, offline and without an account, against a scripted model.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import { type Call, type Step, startScriptedModel } from "./scripted-model.ts";

const clientsDir = join(import.meta.dir, "clients");
export const clientPath = `${clientsDir}/node_modules/.bin:${clientsDir}/.node/bin:/usr/local/bin:/usr/bin:/bin`;
const KEY = "made-up-key";
const PROMPT = "Tidy the notes";

interface Launch {
  argv: string[];
  env?: Record<string, string>;
}

export interface DriveOptions {
  /** Use a model that edits through patches. */
  patches?: boolean;
  prompt?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Driver {
  /** The name after `--cli`. */
  name: string;
  /** The column in docs/agents.md. */
  title: string;
  shell(command: string): Call;
  /** A shell call that names its folder in a field of its own, where the client has one. */
  shellIn?(command: string, dir: string): Call;
  read(path: string): Call;
  write(path: string, content: string): Call;
  edit(path: string, from: string, to: string): Call;
  patch?(text: string): Call;
  /** Writes the client's settings for the model at `url`, and gives the command line up to the prompt. */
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
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  shellIn: (cmd, workdir) => ({ tool: "exec_command", input: { cmd, workdir } }),
  read: (path) => codex.shell(`cat ${path}`),
  write: (path, content) => ({ tool: "apply_patch", input: patchOf(`*** Add File: ${path}`, `+${content}`) }),
  edit: (path, from, to) => ({
    tool: "apply_patch",
    input: patchOf(`*** Update File: ${path}`, "@@", `-${from}`, `+${to}`),
  }),
  patch: (input) => ({ tool: "apply_patch", input }),
  launch(_box, url) {
    const provider = `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`;
    const model = ["-m", "gpt-5.5", "-c", 'model_provider="mock"', "-c", provider];
    return {
      argv: ["codex", "exec", ...CODEX_OFFLINE, ...model, "-s", "workspace-write"],
      env: { MOCK_KEY: KEY },
    };
  },
};

export const gemini: Driver = {
  name: "gemini",
  title: "Gemini CLI",
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  shellIn: (command, dir_path) => ({ tool: "run_shell_command", input: { command, dir_path } }),
  read: (file_path) => ({ tool: "read_file", input: { file_path } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content: `${content}\n` } }),
  edit: (file_path, old_string, new_string) => ({
    tool: "replace",
    input: { file_path, old_string, new_string, instruction: "Change it" },
  }),
  launch(box, url) {
    mergeJson(box, "~/.gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    });
    return {
      argv: ["gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },
};

export const copilot: Driver = {
  name: "copilot",
  title: "Copilot CLI",
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  read: (path) => ({ tool: "view", input: { path } }),
  write: (path, content) => ({ tool: "create", input: { path, file_text: `${content}\n` } }),
  edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
  patch: (input) => ({ tool: "apply_patch", input }),
  launch: (_box, url, { patches }) => ({
    argv: ["copilot", "--allow-all-tools", "--no-auto-update", "--disable-builtin-mcps", "-p"],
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
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  shellIn: (command, workdir) => ({ tool: "bash", input: { command, workdir, description: "Run it" } }),
  read: (filePath) => ({ tool: "read", input: { filePath } }),
  write: (filePath, content) => ({ tool: "write", input: { filePath, content: `${content}\n` } }),
  edit: (filePath, oldString, newString) => ({ tool: "edit", input: { filePath, oldString, newString } }),
  patch: (patchText) => ({ tool: "apply_patch", input: { patchText } }),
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
      argv: ["opencode", "run"],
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
  shell: (command) => ({ tool: "bash", input: { command } }),
  read: (path) => ({ tool: "read", input: { path } }),
  write: (path, content) => ({ tool: "write", input: { path, content: `${content}\n` } }),
  edit: (path, oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } }),
  launch(box, url) {
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "mock-1" }] };
    box.write("~/.pi/agent/models.json", { providers: { mock } });
    return {
      argv: ["pi", "--offline", "--model", "mock/mock-1", "-p"],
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
export async function drive(driver: Driver, box: Sandbox, steps: Step[], options: DriveOptions = {}) {
  await using model = startScriptedModel(steps);
  const { argv, env } = driver.launch(box, model.url, options);
  const run = await box.exec([...argv, options.prompt ?? PROMPT, ...(options.args ?? [])], {
    env: { ...clientEnv(box), ...env, ...options.env },
  });
  return { ...run, turns: model.turns, modelSaw: model.saw };
}
