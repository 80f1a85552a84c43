import { availableParallelism } from "node:os";

const NODES_OWN_POOL_SIZE = 4;

/**
 * For the server's process. V8 optimises and collects on four threads whatever the machine has, and with few cores
 * they make the main one wait: on two, for a quarter of an edit's time.
 */
export function serverFlags(): string[] {
  return [`--v8-pool-size=${Math.max(1, Math.min(NODES_OWN_POOL_SIZE, availableParallelism() - 1))}`];
}
