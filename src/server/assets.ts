import { basename } from "node:path";
import { Hono } from "hono";
import bundle from "../../ui/index.html";

type Asset = NonNullable<Bun.HTMLBundle["files"]>[number];

/** The app as the build embedded it. Any other address gets the one page, which routes in the browser. */
export function assetRoutes(): Hono {
  const app = new Hono();
  const files = bundle.files ?? [];
  for (const file of files.filter(({ loader }) => loader !== "html")) {
    // Its name holds the hash of its content.
    app.get(`/${basename(file.path)}`, () => respond(file, "max-age=31536000, immutable"));
  }
  for (const page of files.filter(({ loader }) => loader === "html")) {
    app.get("*", () => respond(page, "no-cache"));
  }
  return app;
}

function respond({ path, headers }: Asset, caching: string): Response {
  return new Response(Bun.file(path), { headers: { ...headers, "cache-control": caching } });
}
