/** A binary of bytecode starts out tuned for a hook, which is over before compiling its hot code could pay. */
export function tuneForLongRun(): void {
  Bun.unsafe.setJITPolicy(1);
}
