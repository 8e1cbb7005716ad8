import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";

/** Another platform to build for, and the copy of Bun that runs there. */
export interface CrossTarget {
  target: Bun.Build.CompileTarget;
  executablePath: string;
}

/** Compiles the product into one executable. */
export async function compile(outfile: string, cross?: CrossTarget): Promise<void> {
  // `trim` halves the binary and is newer than bun-types, hence the separate object.
  const trimmed = { trim: true };
  await Bun.build({
    entrypoints: ["main.ts", "policy-worker.ts", "pattern-worker.ts"].map((name) =>
      join(import.meta.dir, "src", name),
    ),
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: true,
    plugins: [selfContained(/src[\\/](hook[\\/]run|policy-worker)\.ts$/)],
    compile: {
      outfile,
      ...cross,
      ...trimmed,
      // A hook lives for milliseconds: compiling its hot functions early costs more than it saves.
      ...{ jitPolicy: 8 },
      // The agent can write these two files, and must not configure its own guard through them.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // Custom policies need these to resolve the project's packages and path aliases.
      autoloadPackageJson: true,
      autoloadTsconfig: true,
    },
  });
}

/**
 * Bundles these modules, each with its own copy of all that it imports. Code shared with the command line
 * would otherwise be split into dozens of chunks, and loading those is a tenth of a hook call.
 */
function selfContained(filter: RegExp): Bun.BunPlugin {
  return {
    name: "self-contained",
    setup(build) {
      build.onLoad({ filter }, async ({ path }) => {
        const { outputs } = await Bun.build({ entrypoints: [path], target: "bun", format: "esm" });
        return { contents: (await outputs[0]?.text()) ?? "", loader: "js" };
      });
    },
  };
}

if (import.meta.main) {
  // Installed hooks may be running the old binary, so the new one takes its place in one step.
  const staged = join(import.meta.dir, "dist/staging/failproofai");
  mkdirSync(dirname(staged), { recursive: true });
  await compile(staged);
  renameSync(staged, join(import.meta.dir, "dist/failproofai"));
}
