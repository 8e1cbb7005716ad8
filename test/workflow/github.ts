// A stand-in for GitHub on loopback, for the real `gh`. That speaks plain HTTP to `github.localhost`, here through a proxy setting.
import type { Sandbox } from "../support/sandbox.ts";

const HOST = "github.localhost";
const PAGE_SIZE = 2;

export function startGitHub(box: Sandbox) {
  const state = {
    pulls: [] as object[],
    workflow_runs: [] as object[],
    check_runs: [] as object[],
    statuses: [] as object[],
    /** Requests whose path holds `part` fail. */
    failure: undefined as { part: string; status: number; message: string } | undefined,
    paths: [] as string[],
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const url = new URL(request.url);
      state.paths.push(url.pathname + url.search);
      const { failure } = state;
      if (failure && url.pathname.includes(failure.part))
        return Response.json({ message: failure.message }, { status: failure.status });
      if (url.pathname === "/graphql")
        return Response.json({ data: { repository: repositoryFor(await request.json()) } });

      const list = ({ runs: "workflow_runs", "check-runs": "check_runs", status: "statuses" } as const)[
        url.pathname.split("/").at(-1) as "runs"
      ];
      if (!list || !url.pathname.startsWith("/repos/acme/shop/"))
        return Response.json({ message: "Not Found" }, { status: 404 });
      const page = Number(url.searchParams.get("page") ?? 1);
      url.searchParams.set("page", String(page + 1));
      const hasMore = state[list].length > page * PAGE_SIZE;
      return Response.json(
        {
          total_count: state[list].length,
          [list]: state[list].slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
        },
        { headers: hasMore ? { link: `<http://api.${HOST}${url.pathname}${url.search}>; rel="next"` } : {} },
      );
    },
  });

  function repositoryFor({ query, variables }: any) {
    if (!query.includes("pullRequests")) return { url: `http://${HOST}/acme/shop` };
    const usual = {
      number: 7,
      state: "OPEN",
      mergeable: "MERGEABLE",
      baseRefName: "main",
      headRefOid: "abc",
      isCrossRepository: false,
    };
    const nodes = state.pulls.map((pull) => ({ ...usual, headRefName: variables.headRefName, ...pull }));
    return { pullRequests: { nodes }, defaultBranchRef: { name: "main" } };
  }

  box.git("remote", "set-url", "origin", `http://${HOST}/acme/shop.git`);
  Object.assign(box.env, {
    GH_HOST: HOST,
    GH_TOKEN: "made-up",
    HTTP_PROXY: server.url.origin,
    HTTPS_PROXY: server.url.origin,
  });
  return Object.assign(state, {
    stop: () => server.stop(true),
    [Symbol.dispose]: () => void server.stop(true),
  });
}
