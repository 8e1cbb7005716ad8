import { agentNamed } from "../../agents/registry.ts";
import type { Workplace } from "../../agents/settings.ts";
import type { Scope } from "../../config/scope.ts";
import { checkHooks } from "../../doctor/hooks.ts";
import { enabledIn } from "../../setup/enable.ts";
import { type InstallRequest, install } from "../../setup/install.ts";
import { builtinNames, defaultNames } from "../../setup/names.ts";
import { overviewAt } from "../../setup/states.ts";
import { configAt, requireScope } from "../../setup/workplace.ts";
import { absolutePath } from "../../shell/paths.ts";
import { homeOf } from "../../state/paths.ts";
import { checkLines } from "../check-lines.ts";
import { counted, wrap } from "../layout.ts";
import { isInteractive, print, style } from "../output.ts";
import { configLines, fileLine, noteLines } from "./report.ts";

/** What a shell reports for Ctrl+C. */
export const CANCELLED = 130;

export interface InstallArguments {
  names: string[];
  scope: Scope;
  agents?: string[];
  custom?: string;
}

export async function runInstall(args: InstallArguments, place: Workplace): Promise<void> {
  const { scope, agents, custom } = args;
  // Mistakes are refused before the user spends time on choosing.
  requireScope(scope, place);
  for (const name of agents ?? []) agentNamed(name);
  const choice = await choose(args, place);
  if (!choice) {
    print("Cancelled. Nothing was changed.");
    process.exitCode = CANCELLED;
    return;
  }

  const customFile = custom === undefined ? undefined : absolutePath(custom, place.cwd, homeOf(place.env));
  const installed = await install({ scope, agents, customFile, ...choice }, place);
  const { policies, problems } = await overviewAt(place);
  const enabled = policies.filter((policy) => policy.enabled);
  const checks = await checkHooks(
    place,
    enabled,
    installed.hooks.map(({ agent }) => agentNamed(agent)),
  );
  print(
    ...configLines(installed),
    ...installed.hooks.map((file) => fileLine(file, `hooks for ${file.label}`)),
    ...noteLines([...installed.notes, ...problems.map(({ message }) => message)]),
    "",
    ...wrap(
      `${style.bold(`${counted(enabled.length, "policy is", "policies are")} on here`)}${enabled.length ? ":" : "."} ${enabled.map(({ name }) => name).join(", ")}`,
    ),
    "",
    ...checks.flatMap(checkLines),
  );
}

/** Undefined when the user cancels. */
async function choose(
  { names, scope, custom }: InstallArguments,
  place: Workplace,
): Promise<Pick<InstallRequest, "on" | "off"> | undefined> {
  if (names.length > 0 || custom !== undefined) return { on: builtinNames(names) };
  if (!isInteractive()) return { on: defaultNames() };

  const config = await configAt(place);
  const listed = enabledIn(scope, config);
  const current = builtinNames(["all"]).filter((name) => listed.includes(name));
  const { pickPolicies } = await import("./picker.ts");
  const on = await pickPolicies(scope, current, config);
  return on && { on, off: current.filter((name) => !on.includes(name)) };
}
