/** Calls that come in during a run add up to one more run, so a busy agent cannot starve a slow request. */
export function oneAtATime(job: () => Promise<void>): () => Promise<void> {
  let isWanted = false;
  let running: Promise<void> | undefined;
  async function run(): Promise<void> {
    while (isWanted) {
      isWanted = false;
      await job();
    }
    running = undefined;
  }
  return () => {
    isWanted = true;
    running ??= run();
    return running;
  };
}
