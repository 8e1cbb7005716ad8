import { html } from "htm/preact";
import type { VNode } from "preact";
import { about } from "../data/about.ts";
import { useResource } from "../data/api.ts";
import { setFilters, useQuery } from "../data/router.ts";
import { type Choice, Select } from "./controls.ts";
import { shortPath } from "./text.ts";

export function ProjectSelect(): VNode {
  const { project } = useQuery();
  const { data: projects = [] } = useResource<string[]>("/api/folders");
  const choices = [["", "All projects"], ...projects.map((path): Choice => [path, shortPath(path)])];
  return html`<${Select} label="Project" value=${project} choices=${choices}
    onChange=${(project: string) => setFilters({ project, scope: undefined })} />`;
}

export function AgentSelect(): VNode {
  const { cli } = useQuery();
  const choices = [["", "All agents"], ...about.value.agents.map(({ id, label }): Choice => [id, label])];
  return html`<${Select} label="Agent" value=${cli} choices=${choices} onChange=${(cli: string) => setFilters({ cli })} />`;
}
