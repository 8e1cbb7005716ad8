/** The body of a secret for an example. It is built when asked for, so that no file holds a whole one. */
export function madeUp(length: number): string {
  return "Q7mZ2vK9pT4w".repeat(Math.ceil(length / 12)).slice(0, length);
}
