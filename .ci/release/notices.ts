import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const ROOT = join(import.meta.dir, "../..");
const RUNTIME = `failproofai contains the Bun ${Bun.version} runtime (MIT), which links JavaScriptCore and WebKit (LGPL-2) and
other libraries. The licence page of its documentation names them, and says how to relink. The packages below are bundled too.`;

let notices: Promise<string> | undefined;

/** The licences that must travel with the binary. */
export function thirdPartyNotices(): Promise<string> {
  notices ??= bundledPackages().then((packages) => [RUNTIME, ...packages.map(noticeOf)].join("\n\n\n"));
  return notices;
}

async function bundledPackages(): Promise<string[]> {
  const { metafile } = await Bun.build({
    entrypoints: [join(ROOT, "src/main.ts")],
    target: "bun",
    metafile: true,
  });
  const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => resolve(folder));
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n");
}
