/** A number that stands for a text, such as an id. Kept in its place, it takes a tenth of the memory. */
export function digestOf(text: string): number {
  return Number(BigInt.asUintN(53, Bun.hash.wyhash(text)));
}
