// Loaded only by a check that needs git or a lock, so that the others start sooner.
import { changedFiles, nodeSystem } from "../../toolchain/api";

export { changedFiles, nodeSystem };
