import { dlopen } from "bun:ffi";

/** The few calls that Bun does not offer itself. */
export interface Libc {
  dup(descriptor: number): number;
  dup2(from: number, to: number): number;
  setenv(name: Uint8Array, value: Uint8Array, overwrite: number): number;
}

let opened: Libc | undefined;

export function libc(): Libc {
  // musl answers to glibc's name too.
  opened ??= dlopen(process.platform === "darwin" ? "/usr/lib/libSystem.B.dylib" : "libc.so.6", {
    dup: { args: ["i32"], returns: "i32" },
    dup2: { args: ["i32", "i32"], returns: "i32" },
    setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  }).symbols;
  return opened;
}
