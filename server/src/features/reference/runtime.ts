// The runtime's calls for devices, errors, streams, events, launches and graphs.
import * as l10n from "@vscode/l10n";
import type { ReferenceEntry } from "../types";
import { hostFunction } from "./entry";

export function runtimeEntries(): ReferenceEntry[] {
  return [
    hostFunction(
      "cudaError_t cudaDeviceSynchronize()",
      l10n.t("Waits for all work on the current GPU."),
      l10n.t("Check its result: this is where a kernel's fault is reported. Inside a loop it prevents all overlap."),
    ),
    hostFunction(
      "cudaError_t cudaGetLastError()",
      l10n.t("Returns this thread's last error and clears it. Call it after each launch."),
      l10n.t("Right after a launch it sees only a failure to start. A fault in the kernel shows after synchronising."),
    ),
    hostFunction(
      "cudaError_t cudaPeekAtLastError()",
      l10n.t("Returns this thread's last error without clearing it."),
      l10n.t("The error stays, so a later check may blame it on the wrong call."),
    ),
    hostFunction(
      "const char* cudaGetErrorString(cudaError_t error)",
      l10n.t("Describes an error in a few words."),
      l10n.t('Store the error first: a second `cudaGetLastError` usually gives "no error".'),
    ),
    hostFunction(
      "const char* cudaGetErrorName(cudaError_t error)",
      l10n.t("Gives an error's name as it is written in code."),
      l10n.t("It does not know the status codes of libraries such as cuBLAS or cuFFT."),
    ),
    hostFunction(
      "cudaError_t cudaGetDeviceCount(int* count)",
      l10n.t("Gives the number of GPUs that this process can see."),
      l10n.t("With no GPU or driver it returns an error, so check the result before trusting `count`."),
    ),
    hostFunction(
      "cudaError_t cudaSetDevice(int device)",
      l10n.t("Chooses the GPU for this host thread's later calls."),
      l10n.t(
        "Each new thread starts on GPU 0. The numbers follow `CUDA_VISIBLE_DEVICES` and may differ from nvidia-smi's.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaGetDevice(int* device)",
      l10n.t("Gives this host thread's current GPU."),
      l10n.t("The choice is per thread: another thread's `cudaSetDevice` does not change it."),
    ),
    hostFunction(
      "cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device)",
      l10n.t("Fills in a GPU's name, sizes and limits."),
      l10n.t("It can take milliseconds. Call it once, or ask `cudaDeviceGetAttribute` for one value."),
    ),
    hostFunction(
      "cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device)",
      l10n.t("Gives one property of a GPU."),
      l10n.t("Clock rates are in kHz, and the memory bus width is in bits."),
    ),
    hostFunction(
      "cudaError_t cudaDeviceReset()",
      l10n.t("Destroys all of this process's memory, streams and events on the current GPU."),
      l10n.t("Destructors that run afterwards free pointers that are no longer valid. Programs rarely need it."),
    ),
    hostFunction(
      "cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value)",
      l10n.t("Sets the size of the threads' stack, the device heap or the `printf` buffer."),
      l10n.t("Set the heap and the buffer before the first kernel that uses them."),
    ),
    hostFunction(
      "cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice)",
      l10n.t("Tells whether one GPU can reach another's memory directly."),
      l10n.t("It only asks. Turn the access on with `cudaDeviceEnablePeerAccess`."),
    ),
    hostFunction(
      "cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)",
      l10n.t("Lets the current GPU reach another's memory directly."),
      l10n.t("It works one way only, and a second call for the same pair is an error."),
    ),
    hostFunction(
      "cudaError_t cudaDriverGetVersion(int* driverVersion)",
      l10n.t("Gives the newest CUDA version that the driver supports, such as 12040 for 12.4."),
      l10n.t("This is not the installed toolkit's version. It is 0 with no driver."),
    ),
    hostFunction(
      "cudaError_t cudaRuntimeGetVersion(int* runtimeVersion)",
      l10n.t("Gives the version of the runtime in use, such as 12040 for 12.4."),
      l10n.t("The minor version is `version % 1000 / 10`."),
    ),

    hostFunction(
      "cudaError_t cudaStreamCreate(cudaStream_t* pStream)",
      l10n.t("Creates a stream on the current GPU."),
      l10n.t("It still waits for the default stream, so one plain `cudaMemcpy` or launch ends the overlap."),
    ),
    hostFunction(
      "cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags)",
      l10n.t("Creates a stream. With `cudaStreamNonBlocking`, it is independent of the default stream."),
      l10n.t("A plain `cudaMemcpy` then does not wait for this stream's kernels."),
    ),
    hostFunction(
      "cudaError_t cudaStreamDestroy(cudaStream_t stream)",
      l10n.t("Releases a stream once its work has ended."),
      l10n.t("It may return before then, so it is no substitute for synchronising."),
    ),
    hostFunction(
      "cudaError_t cudaStreamSynchronize(cudaStream_t stream)",
      l10n.t("Waits for all work in one stream."),
      l10n.t("Queue the work of all streams first; waiting after each one runs them in turn."),
    ),
    hostFunction(
      "cudaError_t cudaStreamQuery(cudaStream_t stream)",
      l10n.t("Tells whether a stream's work has ended, without waiting."),
      l10n.t("`cudaErrorNotReady` is no failure, so keep it out of a checking macro."),
    ),
    hostFunction(
      "cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0)",
      l10n.t("Makes a stream's later work wait for an event. The host does not wait."),
      l10n.t("Record the event first: only the latest record before this call counts."),
    ),
    hostFunction(
      "cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData)",
      l10n.t("Runs a host function when a stream gets to it."),
      l10n.t("The function must make no CUDA call, and the stream waits until it returns."),
    ),
    hostFunction(
      "cudaError_t cudaEventCreate(cudaEvent_t* event)",
      l10n.t("Creates an event. Release it with `cudaEventDestroy`."),
      l10n.t("It belongs to the current GPU, and cannot be recorded in another GPU's stream."),
    ),
    hostFunction(
      "cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags)",
      l10n.t("Creates an event. `cudaEventDisableTiming` makes it cheaper for ordering streams."),
      l10n.t("`cudaEventElapsedTime` fails on an event made with that flag."),
    ),
    hostFunction(
      "cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0)",
      l10n.t("Queues an event in a stream. It completes when the work before it has."),
      l10n.t("Record it in the same stream as the work that you are timing."),
    ),
    hostFunction(
      "cudaError_t cudaEventSynchronize(cudaEvent_t event)",
      l10n.t("Waits for an event to complete."),
      l10n.t("It keeps a CPU core busy, unless the event was made with `cudaEventBlockingSync`."),
    ),
    hostFunction(
      "cudaError_t cudaEventQuery(cudaEvent_t event)",
      l10n.t("Tells whether an event has completed, without waiting."),
      l10n.t("`cudaErrorNotReady` is no failure, so keep it out of a checking macro."),
    ),
    hostFunction(
      "cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end)",
      l10n.t("Gives the milliseconds between two events."),
      l10n.t("Wait for `end` first. A kernel's first launch includes loading it, so time a later one."),
    ),
    hostFunction(
      "cudaError_t cudaEventDestroy(cudaEvent_t event)",
      l10n.t("Releases an event."),
      l10n.t("It does not wait for the event. Read the elapsed time before destroying it."),
    ),

    hostFunction(
      "cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem, cudaStream_t stream)",
      l10n.t("Launches a kernel, as `<<< >>>` does."),
      l10n.t("`args` holds the address of each argument, and nothing checks or converts their types."),
    ),
    hostFunction(
      "cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem, cudaStream_t stream)",
      l10n.t("Launches a kernel whose whole grid can synchronise."),
      l10n.t("All blocks must fit on the GPU at once. Size the grid from the occupancy and the number of SMs."),
    ),
    hostFunction(
      "cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value)",
      l10n.t("Changes a kernel's attribute, most often to allow over 48 KiB of dynamic shared memory."),
      l10n.t("Set it before the launch, for each template instance and on each GPU."),
    ),
    hostFunction(
      "cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func)",
      l10n.t("Gives a kernel's registers, shared memory and largest block."),
      l10n.t("`sharedSizeBytes` counts only static shared memory."),
    ),
    hostFunction(
      "cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize, size_t dynamicSMemSize)",
      l10n.t("Gives how many of a kernel's blocks fit on one SM."),
      l10n.t("Multiply by the number of SMs for the whole GPU. 0 means that the launch would fail."),
    ),
    hostFunction(
      "cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, T func, size_t dynamicSMemSize = 0, int blockSizeLimit = 0)",
      l10n.t("Suggests the block size with the highest occupancy."),
      l10n.t(
        "`minGridSize` fills the GPU, but need not cover your data. The highest occupancy is not always the fastest.",
      ),
    ),
    hostFunction(
      "cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)",
      l10n.t("Starts recording a stream's work into a graph, instead of running it."),
      l10n.t("The legacy default stream cannot be captured, and synchronising during a capture is an error."),
    ),
    hostFunction(
      "cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph)",
      l10n.t("Ends a capture and gives its graph."),
      l10n.t("Nothing has run yet. Other streams that joined the capture must first rejoin this one through events."),
    ),
    hostFunction(
      "cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph, unsigned long long flags = 0)",
      l10n.t("Prepares a graph for launching."),
      l10n.t("It is slow, so do it once and launch many times."),
    ),
    hostFunction(
      "cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)",
      l10n.t("Runs a whole graph with one call."),
      l10n.t("Kernels get the argument values that they had at capture, not the variables' current ones."),
    ),
  ];
}
