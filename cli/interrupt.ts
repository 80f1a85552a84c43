/** Aborts on Ctrl+C. Child processes have a process group of their own, so the terminal's signal misses them. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort());
  return controller.signal;
}
