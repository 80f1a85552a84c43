// The cause and cure of the build errors that people meet most.
import * as l10n from "@vscode/l10n";
import { installComponentCommand, installCudnn, installHostCompiler, installToolkit } from "../find/cures";
import { explainMissingCompiler, type Toolchain } from "../find/toolchain";
import type { Explanation } from "../find/types";
import type { Message } from "./messages";
import { DRIVER_FUNCTION } from "./needs";
import { explainMissingTorch } from "./torch";

type Rule = readonly [pattern: RegExp, explain: (toolchain: Toolchain, match: RegExpExecArray) => Explanation];

const CUDA_LIBRARY = "cublas|cufft|curand|cusparse|cusolver|cudnn|nvrtc|nvjpeg";
const MISSING_FILE =
  /^\S.*?\.\w+: (?:No such file or directory|没有那个文件或目录)|^'.+' file not found|^C1083|cannot open source file/;

export function isMissingFile({ code = "", message }: Pick<Message, "code" | "message">): boolean {
  return MISSING_FILE.test(code) || MISSING_FILE.test(message);
}

function missingLibrary({ host, toolkit }: Toolchain, name: string): Explanation {
  const cause = l10n.t("The library {0} is not installed with this toolkit.", name);
  if (name === "cudnn") return { cause, ...installCudnn(host, toolkit) };
  const packageName = name === "nvrtc" ? "cuda-nvrtc-dev" : `lib${name}-dev`;
  return {
    cause,
    cure: l10n.t("Install it, or choose a toolkit that has it."),
    command: installComponentCommand(host, toolkit, packageName, packageName),
  };
}

function missingDriverLibrary({ host, toolkit }: Toolchain): Explanation {
  return {
    cause: l10n.t(
      "The program uses the driver API, and neither the driver's libcuda nor the toolkit's stub of it was linked.",
    ),
    cure: l10n.t("Include cuda.h, and install the stub, which allows linking without a driver."),
    command: installComponentCommand(host, toolkit, "cuda-driver-dev", "cuda-driver-dev"),
  };
}

const SET_UP_RULES: readonly Rule[] = [
  [
    /Cannot find compiler 'cl\.exe'|Failed to preprocess host compiler properties|cannot execute .cc1plus/,
    ({ host }) => explainMissingCompiler(host, "absent"),
  ],
  [
    /unsupported (?:GNU|clang) version/,
    ({ host, toolkit, compiler, limits }) => ({
      cause: l10n.t(
        "The host compiler, {0} {1}, is too new for CUDA {2}.",
        compiler.kind,
        compiler.version,
        toolkit.version,
      ),
      ...installHostCompiler(host, limits.newestGcc),
    }),
  ],
  [
    /unsupported Microsoft Visual Studio version/,
    ({ host, toolkit }) => ({
      cause: l10n.t("CUDA {0} does not support this version of Visual Studio.", toolkit.version),
      ...installHostCompiler(host),
    }),
  ],
  [
    /STL1002/,
    ({ host, toolkit }) => ({
      cause: l10n.t("This Visual Studio's C++ library needs a newer CUDA than {0}.", toolkit.version),
      ...installToolkit(host),
    }),
  ],
  [/cudafe\+\+.* died with status 0xC0000005/i, ({ host }) => explainMissingCompiler(host, "32-bit")],
  [
    /exception specification is incompatible with that of previous function "(?:cospi|sinpi|rsqrt)f?"/,
    ({ host, toolkit }) => ({
      cause: l10n.t("This system's C library (glibc) is too new for the headers of CUDA {0}.", toolkit.version),
      ...installToolkit(host),
    }),
  ],
  [
    /Unsupported gpu architecture '(\w+)'|Value '(\w+)' is not defined for option 'gpu-architecture'/,
    ({ toolkit }, match) => ({
      cause: l10n.t("CUDA {0} cannot build for {1}.", toolkit.version, match[1] ?? match[2]!),
      cure: l10n.t(
        "Leave the architecture unset, or use one that this toolkit knows: {0}.",
        toolkit.architectures.join(", "),
      ),
    }),
  ],
  [
    /^C4819/,
    () => ({
      cause: l10n.t(
        "The compiler read this file in the wrong encoding, which can make a comment swallow the next line.",
      ),
      cure: l10n.t(
        "Save the file as UTF-8 and build with -Xcompiler=/utf-8. A file saved as GBK must be built without that flag.",
      ),
    }),
  ],
  [
    /^(?:C1083.*?["“']|')?((?:torch|ATen|c10)\/[\w/]+\.c?u?h|Python\.h)(?:["”']|: )/,
    (_, match) => explainMissingTorch(match[1]!),
  ],
  [
    new RegExp(`^(?:C1083.*?["“']|')?(${CUDA_LIBRARY})\\w*\\.h(?:["”']|: )`),
    (toolchain, match) => missingLibrary(toolchain, match[1]!),
  ],
  [
    new RegExp(`(?:cannot find -l|^LNK1(?:181|104).*?["“'])(${CUDA_LIBRARY})`),
    (toolchain, match) => missingLibrary(toolchain, match[1]!),
  ],
  [/cannot find -lcuda\b/, missingDriverLibrary],
  [
    /^'?helper_(?:cuda|functions|math|timer|string)\.h\b|^C1083.*helper_\w+\.h/,
    () => ({
      cause: l10n.t("This header belongs to NVIDIA's cuda-samples, not to the toolkit."),
      cure: l10n.t("Get github.com/NVIDIA/cuda-samples, and add its Common folder to the include folders."),
    }),
  ],
  [
    MISSING_FILE,
    () => ({
      cause: l10n.t("The compiler cannot find this file."),
      cure: l10n.t("Check the name and its capitals, or add its folder to the include folders (-I)."),
    }),
  ],
  [
    /^Unknown option/,
    () => ({
      cause: l10n.t("nvcc does not know this flag."),
      cure: l10n.t("Correct it. A flag for the host compiler is written -Xcompiler=FLAG."),
    }),
  ],
];

const CODE_RULES: readonly Rule[] = [
  [
    /calling a (?:constexpr )?__host__ function.* from a __(?:global|device)__|identifier ".*" is undefined in device code/,
    () => ({
      cause: l10n.t("GPU code uses something that exists only on the CPU."),
      cure: l10n.t(
        "Mark your own function __device__, or pass the value as an argument. To print from a kernel, use printf.",
      ),
    }),
  ],
  [
    /calling a __device__ function.* from a __host__/,
    () => ({
      cause: l10n.t("CPU code calls a function that exists only on the GPU."),
      cure: l10n.t("Call it from a kernel, or mark it __host__ __device__."),
    }),
  ],
  [
    /a __global__ function call must be configured/,
    () => ({
      cause: l10n.t("A kernel is called like an ordinary function."),
      cure: l10n.t("Launch it: kernel<<<blocks, threads>>>(arguments)."),
    }),
  ],
  [
    /a (?:host|device) function call cannot be configured/,
    () => ({
      cause: l10n.t("Only a kernel can be launched with <<< >>>."),
      cure: l10n.t("Declare the function __global__ void."),
    }),
  ],
  [
    /uses too much shared data/,
    () => ({
      cause: l10n.t("The kernel declares more than 48 KiB of shared memory."),
      cure: l10n.t("Use smaller tiles, or extern __shared__ memory with cudaFuncAttributeMaxDynamicSharedMemorySize."),
    }),
  ],
  [
    /requires \.target (sm_\w+)/,
    (_, match) => ({
      cause: l10n.t("This instruction needs a GPU of {0} or later, and the build is for an older one.", match[1]!),
      cure: l10n.t(
        "Set the architecture to {0} if the program will run on such a GPU, or guard the code with __CUDA_ARCH__.",
        match[1]!,
      ),
    }),
  ],
  [
    /no instance of overloaded function "atomicAdd"/,
    () => ({
      cause: l10n.t("There is no atomicAdd for these types on this architecture."),
      cure: l10n.t("Pass the address of an int, unsigned, unsigned long long or float. A double needs sm_60 or later."),
    }),
  ],
  [
    /identifier "__(?:shfl(?:_up|_down|_xor)?|ballot|any|all)" is undefined|without '\.sync' is not supported/,
    () => ({
      cause: l10n.t("The old warp functions were removed for sm_70 and later."),
      cure: l10n.t("Use the _sync form, such as __shfl_down_sync(0xffffffff, value, offset)."),
    }),
  ],
  [
    /identifier "cudaThreadSynchronize" is undefined/,
    () => ({
      cause: l10n.t("CUDA 13 removed cudaThreadSynchronize."),
      cure: l10n.t("Call cudaDeviceSynchronize instead."),
    }),
  ],
  [
    /"cudaDeviceProp" has no member "(?:clockRate|memoryClockRate|deviceOverlap|computeMode|kernelExecTimeoutEnabled)"/,
    () => ({
      cause: l10n.t("CUDA 13 removed this field from cudaDeviceProp."),
      cure: l10n.t("Ask cudaDeviceGetAttribute for it."),
    }),
  ],
  [
    /convert from "int" to "cudaMemLocation"/,
    () => ({
      cause: l10n.t(
        "In CUDA 13, cudaMemPrefetchAsync and cudaMemAdvise take a cudaMemLocation in place of a device number.",
      ),
      cure: l10n.t(
        "Pass a cudaMemLocation with its type and id set. cudaMemPrefetchAsync also takes flags, 0, before the stream.",
      ),
    }),
  ],
  [
    /texture is not a template|identifier "cudaBindTexture\w*" is undefined/,
    () => ({
      cause: l10n.t("CUDA 12 removed texture references."),
      cure: l10n.t("Use a texture object, from cudaCreateTextureObject."),
    }),
  ],
  [
    /multiple definition of|^LNK(?:2005|1169)/i,
    () => ({
      cause: l10n.t("Two of the files define this."),
      cure: l10n.t(
        "Define it in one file only, or mark it inline if it is in a header. Build files that each have a main one at a time.",
      ),
    }),
  ],
];

function explainUndefined(symbol: string | undefined, toolchain: Toolchain): Explanation {
  if (symbol === "main")
    return {
      cause: l10n.t("None of the files has a main function, so there is no program to run."),
      cure: l10n.t(
        "Add one, or build the file that has it. To run a kernel or a solve() with no main, use Run Kernel (warpwise harness).",
      ),
    };
  if (symbol && DRIVER_FUNCTION.test(symbol)) return missingDriverLibrary(toolchain);
  return {
    cause: l10n.t("This is declared, but none of the files and libraries that were built defines it."),
    cure: l10n.t("Check that its definition has the same parameters, and add the file or library (-l) that holds it."),
  };
}

/** `sourceLine` is the user's line that the message is about, when it is known. */
export function explainMessage(message: Message, sourceLine: string, toolchain: Toolchain): Explanation | undefined {
  if (message.severity === "note") return undefined;
  const text = /^(?:C|LNK)\d/.test(message.code ?? "") ? `${message.code} ${message.message}` : message.message;
  for (const [pattern, explain] of [...SET_UP_RULES, ...CODE_RULES]) {
    const match = pattern.exec(text);
    if (match) return explain(toolchain, match);
  }
  if (/undefined (?:reference|symbol)|Unresolved extern|^LNK20(?:01|19)/i.test(text))
    return explainUndefined(message.symbol, toolchain);
  if (/^LNK1561/.test(text)) return explainUndefined("main", toolchain);

  const code = sourceLine.replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*.*?(?:\*\/|$)/g, "");
  const fullWidth = message.severity === "error" && /[\u3000-\u3002\u2018-\u201d\uff01-\uff5e]/.exec(code)?.[0];
  if (!fullWidth) return undefined;
  return {
    cause: l10n.t("This line holds the full-width character '{0}', typed with a Chinese input method.", fullWidth),
    cure: l10n.t(
      "Type it again in English mode. The quick fix in the editor, or warpwise check --fix, does it for you.",
    ),
  };
}
