import { dirname } from "node:path";
import { PROGRAM_NAME } from "../agents/hook-command.ts";
import type { Agent } from "../agents/registry.ts";
import type { Diagnosis, Installation, Workplace } from "../agents/settings.ts";
import { type Scope, scopeFlag } from "../config/scope.ts";
import { type AgentStatus, eventsToRegister, hasHooks, inspectAgents } from "../setup/hooks.ts";
import type { PolicyState } from "../setup/states.ts";
import { readUserFile } from "../state/read-file.ts";
import { about, type Check } from "./check.ts";
import { type ProbeResult, probeHooks } from "./probe.ts";

/** Tries every installed hook, and looks for what would keep an agent from calling it. */
export async function checkHooks(
  place: Workplace,
  enabled: readonly PolicyState[],
  agents?: readonly Agent[],
): Promise<Check[]> {
  const statuses = await inspectAgents(place, agents);
  const isInstalled = statuses.some(hasHooks);
  const checks: Check[] = [];
  for (const status of statuses) {
    const { agent, isPresent, installations } = status;
    if (hasHooks(status)) checks.push(...(await checkAgent(status, place, enabled)));
    else if (isPresent && isInstalled) {
      const message = `${agent.label} is on this machine, and has no hook.`;
      checks.push({ topic: agent.id, level: "warning", message, fix: installCommand(agent, "user") });
    }
    const unreadable = installations.flatMap((installation) => unreadableFile(agent, installation));
    checks.push(...about(agent.id, unreadable));
  }
  if (isInstalled) return checks;
  const message = "No agent has the hook, so nothing is guarded here.";
  return [...checks, { topic: "hook", level: "error", message, fix: "failproofai policies --install" }];
}

async function checkAgent(
  status: AgentStatus,
  place: Workplace,
  enabled: readonly PolicyState[],
): Promise<Check[]> {
  const { agent, settings, installations } = status;
  const inUse = installations.filter(({ hooks }) => hooks.length > 0);
  const probed: [Installation, ProbeResult][] = [];
  for (const installation of inUse)
    probed.push([installation, await probeHooks(settings, installation, place.env)]);
  const works = probed.some(([, { outcome }]) => outcome === "works");

  const results = probed.map(([installation, result]) => ({
    topic: agent.id,
    ...describeProbe(agent, installation, result, works),
  }));
  const diagnoses = [
    ...inUse.flatMap((installation) => leftovers(agent, installation)),
    ...runsTwice(agent, inUse),
    ...missingEvents(status, inUse, enabled, place),
    ...(await settings.diagnose(installations, place)),
  ];
  return [...results, ...about(agent.id, diagnoses)];
}

function describeProbe(
  agent: Agent,
  { scope, path }: Installation,
  result: ProbeResult,
  anotherWorks: boolean,
): Omit<Check, "topic"> {
  const subject = `${agent.label}: the ${scope} hook`;
  const fix = installCommand(agent, scope);
  const level = anotherWorks ? "warning" : "error";
  switch (result.outcome) {
    case "works":
      return { level: "ok", message: `${subject} was tried, and refused a test call (${path}).` };
    case "foreign":
      return {
        level,
        fix,
        message: `${subject} is not plainly ours, so it was not tried: ${result.command}`,
      };
    case "fails":
      return {
        level: "error",
        fix,
        message: `${subject} does not work: ${result.cause}. It is: ${result.command}`,
      };
    case "missing":
      if (result.program !== PROGRAM_NAME) {
        return {
          level: "error",
          fix,
          message: `${subject} runs ${result.program}, which has been moved or deleted.`,
        };
      }
      return {
        level,
        message: `${subject} runs ${PROGRAM_NAME} by name, and that is not on PATH.`,
        fix: `Add ${dirname(process.execPath)} to PATH, then restart the agent.`,
      };
  }
}

function unreadableFile(agent: Agent, { path, unreadable }: Installation): Diagnosis[] {
  if (!unreadable) return [];
  const message = `${agent.label} cannot use ${path}, nor any hook in it: ${unreadable}.`;
  return [{ level: mentionsUs(path) ? "error" : "warning", message, fix: "Correct that file by hand." }];
}

function mentionsUs(path: string): boolean {
  try {
    return readUserFile(path)?.includes(PROGRAM_NAME) ?? false;
  } catch {
    return false;
  }
}

function leftovers(agent: Agent, { scope, path, hooks }: Installation): Diagnosis[] {
  const events = hooks.filter((hook) => hook.isLegacy).map((hook) => hook.event);
  if (events.length === 0) return [];
  const harm = events.includes("WorktreeCreate") ? " The one on WorktreeCreate breaks worktrees." : "";
  const message = `${path} still has the original failproofai's entries.${harm}`;
  return [{ level: "warning", message, fix: installCommand(agent, scope) }];
}

function runsTwice(agent: Agent, inUse: readonly Installation[]): Diagnosis[] {
  const all = inUse.flatMap(({ scope, hooks }) => hooks.map((hook) => ({ ...hook, scope })));
  const repeated = [...Map.groupBy(all, (hook) => hook.event).values()].find(
    (hooks) => new Set(hooks.map((hook) => hook.command)).size > 1,
  );
  const [first, ...others] = new Set(repeated?.map((hook) => hook.scope));
  if (!first) return [];
  const scopes = [first, ...others].join(", ");
  // The user's own hook also guards every other folder, so it is the one to keep.
  const fix =
    others.length > 0
      ? `failproofai policies --uninstall --cli ${agent.id} --scope ${first}`
      : installCommand(agent, first);
  const forTeam =
    first === "project" && others.length > 0 ? " Keep both if teammates rely on the project's entry." : "";
  const message = `${agent.label} runs the hook, and logs each decision, twice: its entries differ (${scopes}).${forTeam}`;
  return [{ level: "warning", message, fix }];
}

function missingEvents(
  { agent, settings }: AgentStatus,
  inUse: readonly Installation[],
  enabled: readonly PolicyState[],
  { env }: Workplace,
): Diagnosis[] {
  const registered = inUse.flatMap(({ hooks }) => hooks.map((hook) => hook.event));
  const missingFor = (events: readonly string[]) =>
    settings.nativeEvents(events, env).filter((event) => !registered.includes(event));
  const missing = missingFor(eventsToRegister(enabled.map(({ events }) => ({ match: { events } }))));
  if (missing.length === 0) return [];

  const needs = (event: string) => enabled.filter(({ events }) => events?.includes(event));
  const named = new Set(enabled.flatMap(({ events }) => events ?? []));
  const starved = [...new Set([...named].filter((event) => missingFor([event]).length > 0).flatMap(needs))];
  const [first] = starved;
  const others = starved.length > 1 ? ` and ${starved.length - 1} more` : "";
  return [
    {
      level: first ? "error" : "warning",
      message: `${agent.label} does not call the hook on ${missing.join(", ")}${first ? `, needed by ${first.name}${others}` : ""}.`,
      fix: installCommand(agent, inUse.at(-1)?.scope ?? "user"),
    },
  ];
}

function installCommand(agent: Agent, scope: Scope): string {
  return `failproofai policies --install --cli ${agent.id}${scopeFlag(scope)}`;
}
