// Makes right and wrong runtime calls and prints what each gives. runtime-calls.out is what an H100 printed, with CUDA 13.0.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaGetLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

void show(const char *call, cudaError_t status) {
  printf("%s: %s\n", call, cudaGetErrorName(status));
  fflush(stdout);
  cudaGetLastError();
}

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor;
__managed__ int counter = 5;
int onHost;

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void add(int *p, int amount) { *p += amount; }
__global__ void count() { counter += table[3] * factor; }
__global__ void store(int *p) { *p = 1; }

void CUDART_CB tick(void *ticks) { ++*(int *)ticks; }

int fetch(const int *p) {
  int value = -1;
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

void devices() {
  int n;
  cudaDeviceProp properties;
  size_t size;
  SHOW(cudaSetDevice(-1));
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDeviceProperties(&properties, 99));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)9999, 0));
  SHOW(cudaDeviceCanAccessPeer(&n, 0, 0));
  VALUE(n);
  SHOW(cudaDeviceCanAccessPeer(&n, 0, 99));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaSetDeviceFlags(0x12345678));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  VALUE(size);
  SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  VALUE(size);
  SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
  cudaGetDeviceProperties(&properties, 0);
  VALUE(properties.maxThreadsPerBlock), VALUE(properties.maxThreadsDim[2]), VALUE(properties.maxGridSize[1]);
  VALUE(properties.sharedMemPerBlock), VALUE(properties.totalConstMem), VALUE(properties.regsPerBlock);
  VALUE(properties.textureAlignment), VALUE(properties.texturePitchAlignment), VALUE(properties.memPitch);
  VALUE(properties.maxTexture1D), VALUE(properties.maxTexture2D[0]), VALUE(properties.maxTexture2D[1]);
  VALUE(properties.maxTexture3D[2]), VALUE(properties.maxTexture2DLayered[2]), VALUE(properties.maxSurface1D);
  cudaSetDevice(99);
  cudaSetDevice(0);
  printf("kept: %s", cudaGetErrorName(cudaPeekAtLastError()));
  printf(" %s", cudaGetErrorName(cudaGetLastError()));
  printf(" %s\n", cudaGetErrorString(cudaGetLastError()));
}

void memory() {
  char *d, *pinned, *managed, *none = (char *)1, plain[64] = {};
  size_t pitch;
  unsigned flags;
  cudaPointerAttributes attributes;
  SHOW(cudaMalloc((void **)nullptr, 4));
  SHOW(cudaMalloc(&none, 0));
  VALUE(none == nullptr);
  SHOW(cudaMallocManaged(&none, 0));
  SHOW(cudaMallocManaged(&none, 4, 99));
  SHOW(cudaMallocHost(&none, 0));
  SHOW(cudaHostAlloc(&none, 4, 0x1000));
  SHOW(cudaMalloc(&none, (size_t)-1));
  SHOW(cudaMallocPitch(&d, &pitch, 100, 3));
  VALUE(pitch), VALUE((size_t)d % 256);
  SHOW(cudaFree(d));
  cudaMalloc(&d, 64), cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
  for (char *p : {d + 8, pinned, managed, plain}) {
    SHOW(cudaPointerGetAttributes(&attributes, p));
    VALUE(attributes.type), VALUE(attributes.device), VALUE(attributes.devicePointer == p), VALUE(attributes.hostPointer == p);
  }
  SHOW(cudaMemset(d, 0, 65));
  SHOW(cudaMemset(plain, 0, 4));
  SHOW(cudaMemset(pinned, 0, 64));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(d, 0, 64));
  SHOW(cudaMemcpy(d, plain, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(plain, d, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, plain, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(plain, d, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(d, plain, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(plain, d, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(d, d + 32, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, d + 32, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(plain, plain + 32, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(plain, plain + 32, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(d, pinned, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, d, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pinned, d, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(managed, plain, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(managed, plain, 64, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(d, plain, 64, (cudaMemcpyKind)9));
  SHOW(cudaMemcpy(d + 1, plain, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(plain, d + 1, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned + 1, d, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, plain, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 8, plain, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 32, plain, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 48, plain, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(d, 8, 0, 16, 2));
  SHOW(cudaHostGetDevicePointer(&none, plain, 0));
  SHOW(cudaHostGetDevicePointer(&none, pinned, 0));
  SHOW(cudaHostGetFlags(&flags, plain));
  SHOW(cudaHostUnregister(plain));
  SHOW(cudaHostRegister(plain, 64, 0));
  SHOW(cudaHostRegister(plain, 64, 0));
  SHOW(cudaHostUnregister(plain));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFree(plain));
  SHOW(cudaFree(d + 8));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(d));
  SHOW(cudaFreeHost(plain));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaFree(d));
  SHOW(cudaFree(d));
  SHOW(cudaMemcpy(d, plain, 4, cudaMemcpyHostToDevice));
}

void symbols() {
  int values[5] = {3}, *address;
  size_t size;
  SHOW(cudaMemcpyToSymbol(factor, values, 4));
  SHOW(cudaMemcpyToSymbol(factor, values, 8));
  SHOW(cudaMemcpyToSymbol(onHost, values, 4));
  SHOW(cudaMemcpyToSymbol("factor", values, 4));
  SHOW(cudaMemcpyToSymbol(factor, values, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(values, table, 8, 12));
  SHOW(cudaMemcpyFromSymbol(values, table, 8, 8));
  VALUE(values[1]);
  SHOW(cudaMemcpy(table, values, 4, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolSize(&size, table));
  VALUE(size);
  SHOW(cudaGetSymbolAddress((void **)&address, table));
  VALUE(fetch(address + 1));
  SHOW(cudaFree(address));
  LAUNCH(count<<<1, 1>>>());
  cudaDeviceSynchronize();
  VALUE(counter);
  SHOW(cudaMemcpyFromSymbol(values, counter, 4));
  VALUE(values[0]);
}

void launches() {
  int n;
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<1, 1, 49153>>>());
  LAUNCH(bounded<<<1, 256>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  LAUNCH(nothing<<<1, 1, 60000>>>());
  SHOW(cudaLaunchKernel((void *)fetch, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchCooperativeKernel((void *)nothing, 1000000, 1024, nullptr, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, nothing, 0, 0));
  for (int block : {32, 96, 1024, 2048}) SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, nothing, block, 0)), VALUE(n);
  cudaFuncAttributes attributes;
  SHOW(cudaFuncGetAttributes(&attributes, bounded));
  VALUE(attributes.maxThreadsPerBlock), VALUE(attributes.maxDynamicSharedSizeBytes);
}

void streams() {
  cudaStream_t stream;
  cudaEvent_t a, b, untimed;
  float ms;
  int ticks = 0, least, greatest;
  SHOW(cudaStreamCreateWithFlags(&stream, 99));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventCreateWithFlags(&a, 99));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  VALUE(least), VALUE(greatest);
  cudaStreamCreate(&stream), cudaEventCreate(&a), cudaEventCreate(&b);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventQuery(a));
  SHOW(cudaEventSynchronize(a));
  SHOW(cudaStreamWaitEvent(stream, a));
  SHOW(cudaEventElapsedTime(&ms, a, b));
  cudaEventRecord(a, stream), cudaLaunchHostFunc(stream, tick, &ticks), cudaEventRecord(b, stream), cudaEventRecord(untimed, stream);
  cudaStreamSynchronize(stream);
  VALUE(ticks);
  SHOW(cudaEventElapsedTime(&ms, a, untimed));
  SHOW(cudaEventElapsedTime(&ms, a, b));
  VALUE(ms > 0);
  cudaStreamDestroy(stream);
}

void graphs() {
  cudaStream_t stream, side;
  cudaEvent_t fork, join;
  cudaGraph_t graph, other, clone;
  cudaGraphExec_t exec;
  cudaStreamCaptureStatus status;
  size_t nodes;
  int *d, *none, ticks = 0, amount = 100;
  cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&fork), cudaEventCreate(&join);
  cudaMalloc(&d, 8), cudaMemset(d, 0, 8);
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
#define SPOIL(...) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), SHOW(__VA_ARGS__), SHOW(cudaStreamEndCapture(stream, &graph))
  SPOIL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SPOIL(cudaStreamSynchronize(stream));
  SPOIL(cudaStreamQuery(stream));
  SPOIL(cudaStreamSynchronize(side));
  SPOIL(cudaDeviceSynchronize());
  SPOIL(cudaMalloc(&none, 4));
  SPOIL(cudaFree(d));
  SPOIL(cudaMemcpy(d, &amount, 4, cudaMemcpyHostToDevice));
  SPOIL((nothing<<<1, 1>>>(), cudaGetLastError()));
  SPOIL((cudaStreamSynchronize(stream), nothing<<<1, 1, 0, stream>>>(), cudaGetLastError()));
  SPOIL((cudaEventRecord(fork, stream), cudaEventSynchronize(fork)));
  SPOIL((cudaEventRecord(fork, stream), cudaStreamWaitEvent(side, fork), cudaMemsetAsync(d, 0, 4, side)));
  SPOIL((cudaEventRecord(join, side), cudaStreamWaitEvent(stream, join)));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add<<<1, 1, 0, stream>>>(d, 1);
  cudaEventRecord(fork, stream), cudaStreamWaitEvent(side, fork);
  cudaStreamIsCapturing(side, &status);
  VALUE(status);
  add<<<1, 1, 0, side>>>(d + 1, 10);
  add<<<1, 1, 0, stream>>>(d, 2);
  cudaEventRecord(join, side), cudaStreamWaitEvent(stream, join);
  cudaLaunchHostFunc(stream, tick, &ticks);
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphGetNodes(graph, nullptr, &nodes);
  VALUE(nodes), VALUE(fetch(d));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphInstantiateWithFlags(&exec, clone, 0));
  cudaGraphDestroy(clone);
  cudaGraphLaunch(exec, stream), cudaGraphLaunch(exec, stream), cudaStreamSynchronize(stream);
  VALUE(fetch(d)), VALUE(fetch(d + 1)), VALUE(ticks);

  cudaGraphNode_t clear, kernel;
  cudaMemsetParams fill = {d, 0, 7, 4, 2, 1};
  void *arguments[] = {&d, &amount};
  cudaKernelNodeParams launch = {(void *)add, 1, 1, 0, arguments, nullptr};
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddMemsetNode(&clear, other, nullptr, 0, &fill));
  SHOW(cudaGraphAddKernelNode(&kernel, other, &clear, 1, &launch));
#if CUDART_VERSION >= 12000
  cudaGraphExecUpdateResultInfo update;
  SHOW(cudaGraphExecUpdate(exec, other, &update));
  VALUE(update.result);
#endif
  cudaGraphExecDestroy(exec);
  cudaGraphInstantiateWithFlags(&exec, other, 0);
  amount = 200;
  cudaGraphLaunch(exec, 0);
  VALUE(fetch(d));
  SHOW(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
  cudaGraphLaunch(exec, 0);
  VALUE(fetch(d));

  int *scratch;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaMallocAsync(&scratch, 4, stream));
  store<<<1, 1, 0, stream>>>(scratch);
  cudaMemcpyAsync(d, scratch, 4, cudaMemcpyDeviceToDevice, stream);
  SHOW(cudaFreeAsync(scratch, stream));
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiateWithFlags(&exec, graph, 0);
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  VALUE(fetch(d));
  cudaFree(d);
}

void arrays() {
  cudaArray_t array, none;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  float values[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, back[4] = {};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>(), three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  SHOW(cudaMallocArray(&none, &three, 4, 3));
  SHOW(cudaMallocArray(&none, &format, 0, 3));
  SHOW(cudaMallocArray(&array, &format, 4, 3));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 4, 0, values, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 3, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2DFromArray(back, 8, array, 4, 1, 8, 2, cudaMemcpyDeviceToHost));
  VALUE(back[0]), VALUE(back[3]);
  cudaResourceDesc resource = {};
  cudaTextureDesc sampling = {};
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.array.array = array;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(0));
  sampling.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  SHOW(cudaFreeArray(array));
  SHOW(cudaFreeArray(nullptr));

  char *d;
  cudaMalloc(&d, 4096);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {d, cudaCreateChannelDesc<int>(), 4, 4, 64};
  sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  sampling = {};
  resource.res.pitch2D.pitchInBytes = 20;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.pitch2D = {d + 4, format, 4, 4, 64};
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  cudaFree(d);
}

void stickyError() {
  int *d, n;
  cudaStream_t stream;
  cudaDeviceProp properties;
  cudaMalloc(&d, 4);
  LAUNCH(store<<<1, 1>>>(nullptr));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&d, 4));
  SHOW(cudaMemcpy(&n, d, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaGetDevice(&n));
  SHOW(cudaGetDeviceCount(&n));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaSetDevice(0));
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaFree(d));
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&d, 4));
}

void reset() {
  int *d, value = 9;
  cudaMalloc(&d, 4);
  cudaMemcpyToSymbol(table, &value, 4);
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(d));
  SHOW(cudaMemcpyFromSymbol(&value, table, 4));
  VALUE(value);
}

int main(int count, char **words) {
  void (*parts[])() = {devices, memory, symbols, launches, streams, graphs, arrays, reset, stickyError};
  if (count > 1) return parts[atoi(words[1])](), 0;
  for (auto part : parts) part();
}
