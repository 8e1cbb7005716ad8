/** For `test.if`: a contributor need not have every program. `.ci/run` installs them, so CI skips nothing. */
export const isInstalled = (...programs: string[]) => programs.every((name) => Bun.which(name) !== null);
