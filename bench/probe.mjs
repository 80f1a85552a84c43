// Loaded into a measured process, to tell its memory: over IPC when asked, and its peak on standard error at exit.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  process.on("message", () => {
    const resident = process.memoryUsage.rss();
    globalThis.gc();
    process.send({ resident, live: process.memoryUsage().heapUsed });
  });
  process.on("exit", () => writeSync(2, `\npeak kilobytes: ${process.resourceUsage().maxRSS}\n`));
}
