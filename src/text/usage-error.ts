/** The user's mistake rather than a failure. Its message names the cause; the command line exits 1 with it. */
export class UsageError extends Error {}
