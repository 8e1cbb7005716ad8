import { Hono } from "hono";
import * as z from "zod/mini";
import type { ProjectSummary, SearchHit, SessionFilter, SessionSummary } from "../../sessions/model.ts";
import { PAGE_SIZE, type Paged, pageNumber, pageOf } from "../paging.ts";
import { optionalText, queryOf } from "../request.ts";
import type { Services } from "../services.ts";

const PRESETS = ["last-hour", "today", "last-7-days", "last-30-days", "custom", "all"] as const;
export type Preset = (typeof PRESETS)[number];

const HOURS_BACK: Partial<Record<Preset, number>> = {
  "last-hour": 1,
  "last-7-days": 7 * 24,
  "last-30-days": 30 * 24,
};

export interface SessionRow {
  session: SessionSummary;
  matches?: SearchHit["matches"];
}

export interface SessionList extends Paged<SessionRow> {
  /** The directories behind the `folder` that was asked for, whatever the other filters leave. */
  paths: string[];
}

const listQuery = z.object({
  q: optionalText,
  sid: optionalText,
  cli: optionalText,
  folder: optionalText,
  preset: z.optional(z.enum(PRESETS)),
  from: z.optional(z.iso.date()),
  to: z.optional(z.iso.date()),
  page: pageNumber,
});

export function projectRoutes({ sessions }: Services): Hono {
  return new Hono()
    .get("/projects", async (c) => {
      const query = queryOf(c, listQuery);
      const keywords = (query.q ?? "").split(",").map((word) => word.trim().toLowerCase());
      const projects = (await sessions.projects(filterOf(query))).filter(({ path, folder }) =>
        keywords.every((word) => `${path}\n${folder}`.toLowerCase().includes(word)),
      );
      return c.json<Paged<ProjectSummary>>(pageOf(projects, query.page));
    })
    .get("/sessions", async (c) => {
      const query = queryOf(c, listQuery);
      const { q, sid = "", folder, page } = query;
      const filter = filterOf(query);
      const options = { limit: page * PAGE_SIZE + 1, signal: c.req.raw.signal };
      // Asked together, so that they share one look at the disk.
      const [rows, projects] = await Promise.all([
        q?.trim()
          ? sessions.search(q, filter, options)
          : sessions.sessions(filter).then((found) => found.map((session): SessionRow => ({ session }))),
        folder ? sessions.projects({ folder }) : [],
      ]);
      const wanted = rows.filter(({ session }) =>
        session.id.toLowerCase().includes(sid.trim().toLowerCase()),
      );
      const isCutShort = q && rows.length === options.limit;
      const paths = projects.map(({ path }) => path);
      return c.json<SessionList>({ ...pageOf(isCutShort ? wanted.values() : wanted, page), paths });
    });
}

function filterOf({ cli, folder, preset, from, to }: z.output<typeof listQuery>): SessionFilter {
  const filter = { agent: cli, folder };
  const hours = preset && HOURS_BACK[preset];
  if (hours) return { ...filter, from: new Date(Date.now() - hours * 3_600_000) };
  if (preset === "today") return { ...filter, from: new Date(new Date().setHours(0, 0, 0, 0)) };
  return {
    ...filter,
    from: from ? new Date(`${from}T00:00`) : undefined,
    to: to ? new Date(`${to}T23:59:59.999`) : undefined,
  };
}
