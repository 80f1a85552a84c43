// The error codes that people meet most.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { error } from "./entry";

export function errorEntries(): ReferenceEntry[] {
  return [
    error(
      "cudaSuccess = 0",
      l10n.t("The call worked."),
      l10n.t("For a launch or an asynchronous call, that means only that the work was queued."),
    ),
    error(
      "cudaErrorInvalidValue = 1",
      l10n.t("An argument is out of range."),
      l10n.t(
        "Look for a copy larger than its buffer, a wrong direction, or a launch with too many threads or too much shared memory.",
      ),
    ),
    error(
      "cudaErrorMemoryAllocation = 2",
      l10n.t("There is not enough free memory."),
      l10n.t("Another process may hold it. A size that overflowed an `int` can also ask for far too much."),
    ),
    error(
      "cudaErrorInitializationError = 3",
      l10n.t("The driver or the runtime could not start."),
      l10n.t("A child process cannot use CUDA if its parent did before `fork`."),
    ),
    error(
      "cudaErrorCudartUnloading = 4",
      l10n.t("The runtime has already shut down."),
      l10n.t("It usually comes from the destructor of a global or static object that frees GPU memory."),
    ),
    error(
      "cudaErrorInvalidConfiguration = 9",
      l10n.t("The launch's grid or block is not allowed."),
      l10n.t("Look for over 1024 threads in a block, a size of 0, or grid and block swapped."),
    ),
    error(
      "cudaErrorInvalidSymbol = 13",
      l10n.t("The argument is not a `__device__` or `__constant__` variable."),
      l10n.t("Pass the variable itself, not its address or its name in quotes."),
    ),
    error(
      "cudaErrorInvalidMemcpyDirection = 21",
      l10n.t("The copy's direction is not allowed here."),
      l10n.t("A copy to a symbol must end on the device, and one from a symbol must start there."),
    ),
    error(
      "cudaErrorInsufficientDriver = 35",
      l10n.t("The driver is older than this runtime needs, or there is none."),
      l10n.t("Installing a toolkit need not install a driver. A container needs `--gpus all`."),
    ),
    error(
      "cudaErrorInvalidDeviceFunction = 98",
      l10n.t("The kernel does not exist for this GPU."),
      l10n.t("Check `-arch`, and that all object files were built with one toolkit."),
    ),
    error(
      "cudaErrorNoDevice = 100",
      l10n.t("No GPU is visible."),
      l10n.t("An empty or wrong `CUDA_VISIBLE_DEVICES` hides them all."),
    ),
    error(
      "cudaErrorInvalidDevice = 101",
      l10n.t("No visible GPU has that number."),
      l10n.t("Visible GPUs are numbered from 0, whatever `CUDA_VISIBLE_DEVICES` calls them."),
    ),
    error(
      "cudaErrorNoKernelImageForDevice = 209",
      l10n.t("The program holds no code that this GPU can run."),
      l10n.t("Rebuild it, and its libraries, with this GPU's `-arch`."),
    ),
    error(
      "cudaErrorUnsupportedPtxVersion = 222",
      l10n.t("The program's PTX is newer than the driver can compile."),
      l10n.t("Build machine code for this GPU with `-arch=native`, or update the driver."),
    ),
    error(
      "cudaErrorInvalidResourceHandle = 400",
      l10n.t("The stream or event is not valid."),
      l10n.t("It was never created, is already destroyed, or belongs to another GPU."),
    ),
    error(
      "cudaErrorNotReady = 600",
      l10n.t("The work has not ended yet."),
      l10n.t("It is no failure. From `cudaEventElapsedTime`, it means that a `cudaEventSynchronize` is missing."),
    ),
    error(
      "cudaErrorIllegalAddress = 700",
      l10n.t("A kernel used an invalid address: out of bounds, freed, or a host pointer."),
      l10n.t("A later call reports it, and all calls fail from then on. compute-sanitizer finds the line."),
    ),
    error(
      "cudaErrorLaunchOutOfResources = 701",
      l10n.t("The block needs more registers than an SM has."),
      l10n.t("Use a smaller block or `__launch_bounds__`. A debug build can need more registers than a release build."),
    ),
    error(
      "cudaErrorLaunchTimeout = 702",
      l10n.t("The kernel ran too long, and the system stopped it."),
      l10n.t(
        "A GPU that drives a display may allow only about two seconds. Split the work, or look for an endless loop.",
      ),
    ),
    error(
      "cudaErrorAssert = 710",
      l10n.t("An `assert` failed in a kernel."),
      l10n.t(
        "A later call reports it, and all calls fail from then on. The message on standard error names the thread.",
      ),
    ),
    error(
      "cudaErrorMisalignedAddress = 716",
      l10n.t("A kernel used an address that is not a multiple of the type's alignment."),
      l10n.t("Look for a cast to a wider type, such as `float4*`, or for arrays of mixed types in one shared buffer."),
    ),
    error(
      "cudaErrorLaunchFailure = 719",
      l10n.t("A kernel stopped with an exception."),
      l10n.t("A later call reports it, and all calls fail from then on. compute-sanitizer finds the line."),
    ),
    error(
      "cudaErrorUnknown = 999",
      l10n.t("The driver failed for a reason that it does not give."),
      l10n.t("On Linux it often follows suspending the machine. Reload `nvidia_uvm` or restart."),
    ),
  ];
}
