import { Hono } from "hono";
import { type DoctorReport, examine } from "../../doctor/examine.ts";
import { overviewAt } from "../../setup/states.ts";
import { workplaceAt } from "../../setup/workplace.ts";
import type { Services } from "../services.ts";

export interface Health extends DoctorReport {
  /** The folder that the report holds for. */
  folder: string;
  /** The agents that have the hook there. */
  guarded: string[];
  /** How many built-ins are on there. */
  policies: number;
}

export function doctorRoutes({ cwd, env }: Services): Hono {
  return new Hono().get("/doctor", async (c) => {
    const place = workplaceAt(cwd, env);
    const { agents, policies } = await overviewAt(place, { builtinsOnly: true });
    return c.json<Health>({
      ...(await examine(place, { builtinsOnly: true })),
      folder: cwd,
      guarded: agents.filter(({ hooks }) => hooks.length > 0).map(({ label }) => label),
      policies: policies.filter(({ enabled }) => enabled).length,
    });
  });
}
