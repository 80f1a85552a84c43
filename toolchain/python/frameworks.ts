// Imports PyTorch and CuPy, each in a process of its own, and asks whether they see the GPU.
import * as v from "valibot";
import type { ToolchainChoice } from "../find/types";
import { flag, text, type Parsed } from "../report/schema/fields";
import { excerpt } from "../system/probe";
import type { System } from "../system/system";
import { askPython, cupyPackages, inspectPython, type Installation } from "./installation";
import { findPython } from "./interpreter";

const trialSchema = v.object({
  isImported: flag,
  isAvailable: flag,
  /** PyTorch's own list, such as sm_90 and compute_90. */
  architectures: v.array(text),
  /** What it raised or warned of. */
  complaint: text,
});

export type Trial = Parsed<typeof trialSchema> & { readonly hasHung?: boolean };

export interface Frameworks {
  /** Absent where there is no Python that answers. */
  readonly installation?: Installation;
  /** Each is absent where it is not installed. */
  readonly torch?: Trial;
  readonly cupy?: Trial;
}

/** The first import after an install, from a slow disk, takes this long. */
const IMPORT_TIMEOUT_MS = 60_000;

const TORCH = `
    import torch
    answer["isImported"] = True
    answer["architectures"] = (getattr(torch._C, "_cuda_getArchFlags", str)() or "").split()
    answer["isAvailable"] = torch.cuda.is_available()`;

/** CuPy compiles its kernels as it runs, with a library that it loads only then. */
const CUPY = `
    import cupy
    answer["isImported"] = True
    cupy.cuda.nvrtc.getVersion()
    answer["isAvailable"] = cupy.cuda.runtime.getDeviceCount() > 0`;

async function tryOut(system: System, { interpreter }: Installation, steps: string): Promise<Trial> {
  const code = `
import warnings
answer.update(isImported=False, isAvailable=False, architectures=[], complaint="")
warnings.showwarning = lambda message, *rest: answer.update(complaint=str(message))
try:${steps}
except Exception as error:
    answer["complaint"] = "%s: %s" % (type(error).__name__, error)`;
  const { answer, result } = await askPython(system, interpreter, code, trialSchema, { timeoutMs: IMPORT_TIMEOUT_MS });
  if (answer)
    return { ...answer, complaint: excerpt(answer.complaint.replace(/^=+$/gm, "").replace(/\n\s*\n/g, "\n")) };
  const complaint = excerpt(result.stderr) || (result.signal ?? "");
  return {
    isImported: false,
    isAvailable: false,
    architectures: [],
    complaint,
    hasHung: result.outcome === "timed-out",
  };
}

export async function examineFrameworks(system: System, choice: ToolchainChoice): Promise<Frameworks> {
  const interpreter = await findPython(system, choice);
  const installation = interpreter ? await inspectPython(system, interpreter) : undefined;
  if (!installation) return {};
  const [torch, cupy] = await Promise.all([
    installation.torch && tryOut(system, installation, TORCH),
    cupyPackages(installation).length > 0 ? tryOut(system, installation, CUPY) : undefined,
  ]);
  return { installation, torch, cupy };
}
