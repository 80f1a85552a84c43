import { isMainThread } from "node:worker_threads";
import { serveJobs } from "../workspace/thread";
import { startServer } from "./server";

if (isMainThread) startServer({ file: __filename }, process.argv.includes("--node-ipc") ? "ipc" : "stdio");
else void serveJobs();
