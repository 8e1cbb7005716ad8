// A thread shares its descriptors with the process, and a subprocess inherits them. The only way to
// keep everything that a policy prints out of our own output is to point 1 and 2 somewhere else.
import { dlopen } from "bun:ffi";
import { openSync } from "node:fs";
import { realOutput } from "../state/output.ts";

/**
 * Where the output of policies goes. `sealed` is nowhere, and for the rest of the process, so that
 * not even a write that is still under way can get out; only `realOutput` is heard after it.
 */
export type PolicyOutput = "nowhere" | "stderr" | "sealed";

interface Descriptors {
  dup2(from: number, to: number): number;
  nowhere: number;
}

let descriptors: Descriptors | undefined;
let diversions = 0;

/** Diverts descriptors 1 and 2 until the returned function is called. `realOutput` keeps working. */
export function divertOutput(target: PolicyOutput): () => void {
  descriptors ??= saveDescriptors();
  const { dup2, nowhere } = descriptors;
  const point = (stdout: number, stderr: number) => {
    dup2(stdout, 1);
    dup2(stderr, 2);
  };
  const sink = target === "stderr" ? realOutput.stderr : nowhere;
  if (diversions++ === 0) point(sink, sink);
  return () => {
    if (target !== "sealed" && --diversions === 0) point(realOutput.stdout, realOutput.stderr);
  };
}

function saveDescriptors(): Descriptors {
  // musl answers to glibc's name too.
  const libc = process.platform === "darwin" ? "/usr/lib/libSystem.B.dylib" : "libc.so.6";
  const { dup, dup2 } = dlopen(libc, {
    dup: { args: ["i32"], returns: "i32" },
    dup2: { args: ["i32", "i32"], returns: "i32" },
  }).symbols;
  const nowhere = openSync("/dev/null", "w");
  const [stdout, stderr] = [dup(1), dup(2)];
  if (stdout < 0 || stderr < 0) throw new Error("no file descriptor is free");
  Object.assign(realOutput, { stdout, stderr });
  return { dup2, nowhere };
}
