import { readFileSync, statSync } from "node:fs";
import type { Problem } from "../engine/problem.ts";
import { isObject, type JsonObject, messageOf } from "../text/values.ts";
import type { Scope } from "./scope.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

export interface LlmConfig {
  baseUrl?: string;
  apiKey?: string;
  model?: string;
}

/** The valid part of one config file. */
export interface ConfigData {
  enabledPolicies?: string[];
  policyParams?: Record<string, JsonObject>;
  customPoliciesPath?: string;
  llm?: LlmConfig;
}

export interface ConfigFile {
  scope: Scope;
  path: string;
  data: ConfigData;
  /** The file's list of policies could not be read, so the defaults stand in for it. */
  broken: boolean;
  problems: Problem[];
}

/** Reads one scope's file; undefined when there is none. Never throws. */
export async function readConfigFile(scope: Scope, path: string): Promise<ConfigFile | undefined> {
  try {
    const text = readText(path);
    if (text === undefined) return undefined;
    const { data, mistakes, broken } = await parseConfig(text);
    return { scope, path, data, broken, problems: mistakes.map((mistake) => problemIn(path, mistake)) };
  } catch (error) {
    const mistake = `${messageOf(error)}. The default policies apply in its place.`;
    return { scope, path, data: {}, broken: true, problems: [problemIn(path, mistake)] };
  }
}

export function problemIn(file: string, mistake: string): Problem {
  return { file, message: `${file}: ${mistake}` };
}

export interface ParsedConfig {
  data: ConfigData;
  mistakes: string[];
  broken: boolean;
}

/** Throws when `text` is not a JSON object; a wrong value inside it only loses that value. */
export async function parseConfig(text: string): Promise<ParsedConfig> {
  const json = await parseJsonc(text);
  if (!isObject(json)) throw new Error("line 1: expected a JSON object");
  if (isPlainList(json)) return { data: json, mistakes: [], broken: false };
  const { validateConfig } = await import("./schema.ts");
  return validateConfig(json);
}

/** Most files hold only a list of names. They skip building the schema, which costs a fifth of a hook call. */
function isPlainList(json: JsonObject): boolean {
  const { enabledPolicies, $schema, ...rest } = json;
  const names = enabledPolicies ?? [];
  const isList = enabledPolicies !== null && Array.isArray(names);
  return Object.keys(rest).length === 0 && isList && names.every((name) => typeof name === "string");
}

async function parseJsonc(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    const { parseWithComments } = await import("./jsonc.ts");
    return parseWithComments(text);
  }
}

function readText(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error("not a file");
    if (stats.size > MAX_CONFIG_BYTES) throw new Error("larger than the limit of 1 MiB");
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}
