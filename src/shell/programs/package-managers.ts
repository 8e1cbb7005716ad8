import { lookUp } from "../tables.ts";

const familyOf = lookUp<string>(() => ({
  pip: "pip",
  npm: "npm",
  npx: "npm",
  yarn: "yarn",
  pnpm: "pnpm",
  pnpx: "pnpm",
  bun: "bun",
  bunx: "bun",
  uv: "uv",
  uvx: "uv",
  poetry: "poetry",
  pipenv: "pipenv",
  conda: "conda",
  cargo: "cargo",
}));

/** The package manager that a program belongs to: `npm` for `npx`, `pip` for `pip3.12`. */
export function managerOf(program: string): string | undefined {
  return program.startsWith("pip") && /^pip[\d.]+$/.test(program) ? "pip" : familyOf(program);
}
