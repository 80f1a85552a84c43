// The CUDA runtime's errors in plain words. Numbers are those of driver_types.h.
import * as l10n from "@vscode/l10n";
import type { Explanation } from "./types";

export interface RuntimeError extends Explanation {
  readonly code: number;
  readonly name: string;
}

type Entry = readonly [code: number, name: string, cause: string, cure: string];

function setUpErrors(): Entry[] {
  const askDoctor = l10n.t("Let the doctor check the environment: it names the cure for this system.");
  const buildForGpu = l10n.t(
    "Build for the GPU that runs the program: leave the architecture unset, or name that GPU's.",
  );
  const reboot = l10n.t("Reboot the machine.");
  return [
    [
      3,
      "InitializationError",
      l10n.t("CUDA could not start. The driver is not ready, or the process forked after it had used CUDA."),
      askDoctor,
    ],
    [
      34,
      "StubLibrary",
      l10n.t("The program loaded the toolkit's stub libcuda, which is only for linking, in place of the driver."),
      l10n.t("Take the folder that ends in 'stubs' out of LD_LIBRARY_PATH."),
    ],
    [
      35,
      "InsufficientDriver",
      l10n.t("There is no NVIDIA driver, or it is too old for the toolkit that built this program."),
      l10n.t("Install a newer driver, or build with an older toolkit. The doctor says which versions fit."),
    ],
    [36, "CallRequiresNewerDriver", l10n.t("This call needs a newer driver than the one installed."), askDoctor],
    [
      46,
      "DevicesUnavailable",
      l10n.t("The GPU is busy: it is in exclusive mode and another process has it, or its memory is full."),
      l10n.t("Wait for the other process, or choose another GPU."),
    ],
    [
      98,
      "InvalidDeviceFunction",
      l10n.t("The kernel was not built for this GPU, or the function launched is not a kernel."),
      buildForGpu,
    ],
    [
      100,
      "NoDevice",
      l10n.t("CUDA sees no GPU. There is none, the driver cannot reach it, or CUDA_VISIBLE_DEVICES hides it."),
      askDoctor,
    ],
    [
      101,
      "InvalidDevice",
      l10n.t("There is no GPU with that number."),
      l10n.t("Count from 0, and stay below what cudaGetDeviceCount gives. CUDA_VISIBLE_DEVICES renumbers the GPUs."),
    ],
    [200, "InvalidKernelImage", l10n.t("The GPU code is damaged, or too new for this driver."), askDoctor],
    [
      209,
      "NoKernelImageForDevice",
      l10n.t("The program was built for another GPU, and holds no code that this one can run."),
      buildForGpu,
    ],
    [
      214,
      "ECCUncorrectable",
      l10n.t("The GPU's memory had an error that could not be corrected. This is the hardware's fault."),
      reboot,
    ],
    [218, "InvalidPtx", l10n.t("The driver could not compile the program's PTX for this GPU."), buildForGpu],
    [
      222,
      "UnsupportedPtxVersion",
      l10n.t("The program holds only PTX for this GPU, from a toolkit that is newer than the driver."),
      l10n.t("Build machine code for this GPU by leaving the architecture unset, or update the driver."),
    ],
    [
      304,
      "OperatingSystem",
      l10n.t(
        "A call to the operating system failed inside CUDA, often because of a sandbox or a limit on locked memory.",
      ),
      askDoctor,
    ],
    [
      802,
      "SystemNotReady",
      l10n.t("The GPUs are not ready. A machine with NVSwitch needs its fabric manager running."),
      l10n.t("Ask the administrator to start the nvidia-fabricmanager service."),
    ],
    [
      803,
      "SystemDriverMismatch",
      l10n.t("The driver's library and its kernel module have different versions, as after an upgrade."),
      reboot,
    ],
    [
      804,
      "CompatNotSupportedOnDevice",
      l10n.t("The program loaded CUDA's forward-compatibility driver, which this GPU does not support."),
      l10n.t("Take the folder that ends in 'compat' out of the library path. If the driver was just upgraded, reboot."),
    ],
    [999, "Unknown", l10n.t("The driver failed without saying why. On a laptop this often follows a suspend."), reboot],
  ];
}

function callErrors(): Entry[] {
  const checkLaunch = l10n.t(
    "Keep a block to 1024 threads in all (64 in z), the grid's y and z to 65535, and every dimension above zero.",
  );
  const checkSymbol = l10n.t("Pass the __device__ or __constant__ variable itself, without & and without quotes.");
  const checkCapture = l10n.t(
    "Move synchronising calls, cudaMalloc and work on the default stream out of the capture.",
  );
  return [
    [
      1,
      "InvalidValue",
      l10n.t(
        "An argument is out of range. For a launch: over 1024 threads a block, a zero dimension, or too much shared memory. For a copy: a wrong pointer, size or direction.",
      ),
      l10n.t("Check the launch's shape, or the call's pointers and its size in bytes."),
    ],
    [
      2,
      "MemoryAllocation",
      l10n.t("There is not enough free memory for this allocation."),
      l10n.t(
        "Check the size for overflow, free what is no longer needed, or work in chunks. Other processes may hold memory too.",
      ),
    ],
    [
      4,
      "CudartUnloading",
      l10n.t("CUDA was called while the program was exiting, usually from the destructor of a global object."),
      l10n.t("Release CUDA resources before main returns."),
    ],
    [
      9,
      "InvalidConfiguration",
      l10n.t("The kernel never ran: the launch has over 1024 threads a block, a zero dimension, or too large a grid."),
      checkLaunch,
    ],
    [
      12,
      "InvalidPitchValue",
      l10n.t("The pitch is smaller than the width of a row."),
      l10n.t("Give both in bytes, and use the pitch that cudaMallocPitch returned."),
    ],
    [13, "InvalidSymbol", l10n.t("The argument is not a variable in GPU memory."), checkSymbol],
    [
      17,
      "InvalidDevicePointer",
      l10n.t("The pointer does not point to GPU memory."),
      l10n.t("Pass a pointer that came from cudaMalloc and has not been freed."),
    ],
    [
      21,
      "InvalidMemcpyDirection",
      l10n.t("The copy's direction is not one that this call accepts."),
      l10n.t("The order is destination, source, bytes, direction. cudaMemcpyDefault works out the direction itself."),
    ],
    [
      217,
      "PeerAccessUnsupported",
      l10n.t("These two GPUs cannot reach each other's memory."),
      l10n.t("Ask cudaDeviceCanAccessPeer first. cudaMemcpyPeer works either way."),
    ],
    [
      400,
      "InvalidResourceHandle",
      l10n.t("The stream or event was never created, has been destroyed, or belongs to another GPU."),
      l10n.t("Create it before use, on the current GPU, and record an event before reading its time."),
    ],
    [
      500,
      "SymbolNotFound",
      l10n.t("No kernel or variable in the GPU code has that name."),
      l10n.t('Use the mangled name, or declare it extern "C".'),
    ],
    [
      600,
      "NotReady",
      l10n.t("The work has not finished yet. This is an answer rather than a fault."),
      l10n.t("Wait with cudaEventSynchronize or cudaStreamSynchronize before using the result."),
    ],
    [
      701,
      "LaunchOutOfResources",
      l10n.t("The kernel never ran: a block of this size needs more registers than a multiprocessor has."),
      l10n.t("Use fewer threads a block, or give the kernel __launch_bounds__."),
    ],
    [
      704,
      "PeerAccessAlreadyEnabled",
      l10n.t("Peer access to that GPU is already on."),
      l10n.t("Enable it once for each pair of GPUs."),
    ],
    [
      705,
      "PeerAccessNotEnabled",
      l10n.t("Peer access to that GPU is not on."),
      l10n.t("Call cudaDeviceEnablePeerAccess first."),
    ],
    [
      712,
      "HostMemoryAlreadyRegistered",
      l10n.t("Part of this host memory is already pinned."),
      l10n.t("Register each range once, and not memory from cudaMallocHost."),
    ],
    [
      713,
      "HostMemoryNotRegistered",
      l10n.t("This host memory was not pinned by cudaHostRegister."),
      l10n.t("Unregister once, with the pointer that was registered."),
    ],
    [
      720,
      "CooperativeLaunchTooLarge",
      l10n.t("A cooperative launch needs all its blocks on the GPU at once, and these do not fit."),
      l10n.t("Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors."),
    ],
    [
      801,
      "NotSupported",
      l10n.t("This GPU or system does not support the call."),
      l10n.t("Ask cudaDeviceGetAttribute for the feature first. Windows and WSL lack some managed-memory calls."),
    ],
    [
      900,
      "StreamCaptureUnsupported",
      l10n.t("This call is not allowed while a stream is being captured into a graph."),
      checkCapture,
    ],
    [901, "StreamCaptureInvalidated", l10n.t("An earlier error spoiled the capture of this graph."), checkCapture],
  ];
}

/** A kernel's fault is reported by a later call, and by every call after that. */
function kernelFaults(): Entry[] {
  const sanitize = l10n.t("To get the line and the thread, use Check Run in the editor, or warpwise run --sanitize.");
  return [
    [
      226,
      "Contained",
      l10n.t("The GPU stopped a kernel, for a bad access to another GPU's memory or for a fault in the hardware."),
      sanitize,
    ],
    [
      700,
      "IllegalAddress",
      l10n.t(
        "A kernel used memory that is not its own: an index out of bounds, or a host pointer. The call that reports this comes later and is not to blame.",
      ),
      sanitize,
    ],
    [
      702,
      "LaunchTimeout",
      l10n.t("A kernel ran so long that the system stopped it, because this GPU also drives a display."),
      l10n.t("Look for an endless loop, or split the work into shorter launches."),
    ],
    [
      710,
      "Assert",
      l10n.t("An assert in a kernel failed."),
      l10n.t("The program's output names the line, the block and the thread."),
    ],
    [
      714,
      "HardwareStackError",
      l10n.t("A kernel overflowed or damaged its stack."),
      l10n.t("Avoid deep recursion and large local arrays, or raise cudaLimitStackSize."),
    ],
    [
      715,
      "IllegalInstruction",
      l10n.t(
        "A kernel ran an illegal instruction, often through a bad function pointer or a function that ends without returning its value.",
      ),
      sanitize,
    ],
    [
      716,
      "MisalignedAddress",
      l10n.t(
        "A kernel used an address that is not a multiple of the type's size, often after a cast to float4 or double.",
      ),
      sanitize,
    ],
    [
      717,
      "InvalidAddressSpace",
      l10n.t("A kernel used an instruction on the wrong kind of memory, such as an atomic on a local variable."),
      sanitize,
    ],
    [
      718,
      "InvalidPc",
      l10n.t("A kernel jumped to an address that holds no code, as through a bad function pointer."),
      sanitize,
    ],
    [
      719,
      "LaunchFailure",
      l10n.t("A kernel crashed, most often on a bad pointer or an index past the end of shared memory."),
      sanitize,
    ],
    [
      721,
      "TensorMemoryLeak",
      l10n.t("A kernel ended while it still held tensor memory."),
      l10n.t("Match each tcgen05.alloc with a tcgen05.dealloc, on every path."),
    ],
  ];
}

/** By number, or by name such as "cudaErrorIllegalAddress". */
export function explainRuntimeError(codeOrName: number | string): RuntimeError | undefined {
  return [...setUpErrors(), ...callErrors(), ...kernelFaults()]
    .map(([code, name, cause, cure]) => ({ code, name: `cudaError${name}`, cause, cure }))
    .find(({ code, name }) => code === codeOrName || name === codeOrName);
}
