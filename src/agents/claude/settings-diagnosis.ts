import type { Diagnosis, Installation, Workplace } from "../settings.ts";

export function diagnoseClaude(installations: readonly Installation[], place: Workplace): Diagnosis[] {
  return startedBelowProject(installations, place);
}

function startedBelowProject(
  installations: readonly Installation[],
  { cwd, project }: Workplace,
): Diagnosis[] {
  const inUse = installations.filter(({ hooks }) => hooks.length > 0);
  if (cwd === project || inUse.some(({ scope }) => scope !== "project")) return [];
  return [
    {
      level: "error",
      message: `Claude Code loads the project's hooks only when it starts in ${project}, not in this folder.`,
      fix: "Start it there, or run: failproofai policies --install --scope local",
    },
  ];
}
