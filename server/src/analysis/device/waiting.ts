// The functions at which threads wait for each other.
import { remembering } from "../../source/remembering";
import { GUESS } from "../guesses";

const BLOCK_BARRIER = /^__syncthreads(_and|_or|_count)?$/;
/** Only `__syncwarp` promises to order memory, but code that exchanges through these does not race in practice. */
const WARP_COLLECTIVE =
  /^__(syncwarp|shfl\w*|ballot\w*|any\w*|all\w*|match_\w+|reduce_\w+_sync|activemask)$|^(load_matrix|store_matrix|mma)_sync$/;
/** CUB's collectives. */
const COLLECTIVE_CLASS = /^(Block|Warp)[A-Z]/;

const reaches = remembering((name) => (BLOCK_BARRIER.test(name) ? "block" : WARP_COLLECTIVE.test(name) && "warp"));

export function reachOf(name: string): "block" | "warp" | undefined {
  return reaches(name) || undefined;
}

/** For code that is not run: how far the wait may reach that something of this name stands for. */
export function likelyReachOf(name: string): "block" | "warp" | undefined {
  const collective = COLLECTIVE_CLASS.exec(name)?.[1]?.toLowerCase() as "block" | "warp" | undefined;
  return reachOf(name) ?? (GUESS.waits(name) ? "block" : collective);
}
