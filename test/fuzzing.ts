/** Options for fast-check. WARPWISE_FUZZ_RUNS multiplies the number of cases; WARPWISE_FUZZ_SEED picks others. */
export function fuzzing(runs: number) {
  return {
    numRuns: runs * Number(process.env.WARPWISE_FUZZ_RUNS ?? 1),
    seed: Number(process.env.WARPWISE_FUZZ_SEED ?? 20240607),
  };
}
