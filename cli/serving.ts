// Loaded only by a process or a thread that serves another, so that other commands start sooner.
import { serveJobs, startServer } from "../server/src/api";
import { bundle } from "./package";

export { serveJobs };

export function serveEditor(): void {
  startServer(bundle, "stdio");
}
