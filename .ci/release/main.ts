// npm run release -- [--url DOWNLOAD_URL] [PLATFORM…]
import { mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { buildsMachineCode, compileToBytecode, compileToMachineCode } from "../../build.ts";
import { finishRelease, writeArchive } from "./assemble.ts";
import { isWindows, PLATFORMS, type Platform } from "./platforms.ts";
import { fetchRuntime } from "./runtime.ts";

const DIST = join(import.meta.dir, "../../dist");
const WORK = join(DIST, "staging/release");

function platformNamed(name: string): Platform {
  const platform = PLATFORMS.find((known) => known.name === name);
  if (platform) return platform;
  console.error(
    `Unknown platform "${name}". Choose from: ${PLATFORMS.map((known) => known.name).join(", ")}`,
  );
  process.exit(1);
}

async function build(platform: Platform, releaseDir: string): Promise<void> {
  const dir = join(WORK, platform.name);
  mkdirSync(dir);
  const binary = join(dir, isWindows(platform) ? "failproofai.exe" : "failproofai");
  if (platform.name === "linux-x64" && buildsMachineCode()) await compileToMachineCode(binary);
  else
    await compileToBytecode(binary, {
      target: platform.target,
      executablePath: await fetchRuntime(platform, dir),
    });
  const archive = await writeArchive(releaseDir, platform.name, binary);
  console.log(`${basename(archive).padEnd(38)}${megabytes(archive)}, unpacked ${megabytes(binary)}`);
  rmSync(dir, { recursive: true });
}

function megabytes(path: string): string {
  return `${(statSync(path).size / 1e6).toFixed(1)} MB`;
}

const { values, positionals } = parseArgs({ options: { url: { type: "string" } }, allowPositionals: true });
const platforms = positionals.length > 0 ? [...new Set(positionals)].map(platformNamed) : PLATFORMS;

// The folder takes its name only once it is complete, so half a release is never published.
const staged = join(WORK, "complete");
rmSync(WORK, { recursive: true, force: true });
mkdirSync(staged, { recursive: true });
for (const platform of platforms) await build(platform, staged);
finishRelease(staged, values.url);
rmSync(join(DIST, "release"), { recursive: true, force: true });
renameSync(staged, join(DIST, "release"));
console.log("The release is in dist/release.");
