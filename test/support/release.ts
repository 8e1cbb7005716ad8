import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { finishRelease, writeArchive } from "../../.ci/release/assemble.ts";
import type { Sandbox } from "./sandbox.ts";
import { scratchDir } from "./scratch.ts";

const SHELL_TOOLS = [
  "sh",
  "uname",
  "ldd",
  "sysctl",
  "mkdir",
  "cp",
  "mktemp",
  "sed",
  "tar",
  "gzip",
  "chmod",
  "mv",
  "rm",
];

/** A PATH that holds what any Unix has and the named programs: no Bun, and no Node. */
export function barePath(...programs: string[]) {
  const dir = scratchDir("path");
  for (const name of [...SHELL_TOOLS, ...programs]) {
    const found = Bun.which(name);
    if (found) symlinkSync(found, join(dir, name));
  }
  return dir;
}

/** Assembles a release folder with the release's own code, and serves it on loopback. */
export async function serveRelease(binaries: Record<string, string>) {
  const dir = join(scratchDir("release"), "v1");
  mkdirSync(dir);
  for (const [platform, binary] of Object.entries(binaries)) await writeArchive(dir, platform, binary);
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const file = Bun.file(join(dir, "..", new URL(request.url).pathname));
      return (await file.exists()) ? new Response(file) : new Response("Not found", { status: 404 });
    },
  });
  const url = `http://127.0.0.1:${server.port}/v1`;
  finishRelease(dir, url);
  return {
    dir,
    url,
    /** Feeds the release's install.sh to sh, as a pipe from curl does. */
    install: (box: Sandbox, env: Record<string, string | undefined>) =>
      box.exec(["/bin/sh"], { stdin: readFileSync(join(dir, "install.sh")), env }),
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}
