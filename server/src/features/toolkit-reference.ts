// Names that have no text of ours are read from the user's own toolkit, so they match its version.
import path from "node:path";
import { readHeader, type Header } from "./reference/header";
import type { ReferenceEntry, ToolkitReference } from "./types";

const HEADERS: readonly Header[] = [
  { name: "cuda_runtime_api.h", side: "host" },
  { name: "cuda_runtime.h", side: "host" },
  { name: "cuda_profiler_api.h", side: "host" },
  { name: "driver_types.h", side: "host" },
  { name: "driver_functions.h", side: "host" },
  { name: "vector_functions.h", side: "both" },
  { name: "crt/math_functions.h", side: "both" },
  { name: "cuda_fp16.h", side: "device" },
  { name: "cuda_bf16.h", side: "device" },
  ...[
    "crt/device_functions.h",
    "crt/device_double_functions.h",
    "device_atomic_functions.h",
    "sm_20_atomic_functions.h",
    "sm_32_atomic_functions.h",
    "sm_60_atomic_functions.h",
    "sm_20_intrinsics.h",
    "sm_30_intrinsics.h",
    "sm_32_intrinsics.h",
    "sm_61_intrinsics.h",
    "crt/sm_70_rt.h",
    "crt/sm_80_rt.h",
    "crt/sm_90_rt.h",
    "crt/sm_100_rt.h",
  ].map((name): Header => ({ name, side: "device" })),
];

function withOverload(known: ReferenceEntry, overload: ReferenceEntry): ReferenceEntry {
  const signatures = [...new Set([...known.signatures, ...overload.signatures])];
  return { ...(known.summary ? known : overload), signatures };
}

/** Reads nothing until it is first asked. A header that `readFile` cannot give is passed over. */
export function createToolkitReference(
  includeFolder: string,
  readFile: (path: string) => string | undefined,
): ToolkitReference {
  let entries: Map<string, ReferenceEntry> | undefined;
  return {
    entries() {
      if (entries) return entries;
      entries = new Map();
      for (const header of HEADERS) {
        for (const entry of readHeader(header, readFile(path.join(includeFolder, header.name)) ?? "")) {
          const known = entries.get(entry.name);
          entries.set(entry.name, known ? withOverload(known, entry) : entry);
        }
      }
      return entries;
    },
  };
}
