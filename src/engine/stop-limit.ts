const MAX_UNCHANGED_REFUSALS = 3;
const MAX_REFUSALS_PER_TURN = 10;

/** How often the agent has been sent back in the current turn. */
export interface StopTally {
  reason: string;
  inARow: number;
  total: number;
}

/** The tally after one more refusal, or undefined when the agent has to be let go. */
export function countRefusal(tally: StopTally | undefined, reason: string): StopTally | undefined {
  const inARow = tally?.reason === reason ? tally.inARow + 1 : 1;
  const total = (tally?.total ?? 0) + 1;
  if (inARow > MAX_UNCHANGED_REFUSALS || total > MAX_REFUSALS_PER_TURN) return undefined;
  return { reason, inARow, total };
}
