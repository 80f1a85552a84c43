// One case a run, named by the first argument. A marked line must be reported under its rule, and no other line may be.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <atomic>
#include <thread>

constexpr int N = 4096;

__global__ void fill(int *out, int value) { out[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void fillBytes(char *out, int count) { for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = 1; }
__global__ void fillEveryOther(int *out) { out[2 * threadIdx.x] = 1; }
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void greet() { printf("device\n"); }
__global__ void await(volatile int *flag, int *out) { while (!*flag) {} *out = *flag; }
__global__ void raise(volatile int *flag) { *flag = 7; }
__global__ void crawl(float *out) { float x = 1; for (int i = 0; i < 20000; i++) x = x * 0.5f + i; if (x < 0) *out = x; }
__global__ void countDown(int *out) { if (blockIdx.x == 7) for (unsigned i = 3; ; i--) out[threadIdx.x] = i; }

void __attribute__((noinline)) use(int value) { printf("%d\n", value); }

struct Buffers {
  int *device, *other, *pinned, *managed;
  cudaStream_t a, b;
  Buffers() {
    cudaMalloc(&device, N * sizeof(int));
    cudaMalloc(&other, N * sizeof(int));
    cudaMallocHost(&pinned, N * sizeof(int));
    cudaMallocManaged(&managed, N * sizeof(int));
    cudaMemset(device, 0, N * sizeof(int));
    cudaDeviceSynchronize();
    cudaStreamCreate(&a), cudaStreamCreate(&b);
  }
  ~Buffers() { cudaFree(device), cudaFree(other), cudaFreeHost(pinned), cudaFree(managed); }
};

// Freed after main has returned, which is no leak.
Buffers m;

#define CASE(name) if (!strcmp(words[1], #name))

__global__ void overrun(float *y) {
  y[blockIdx.x * blockDim.x + threadIdx.x] = 1; // kernelOverrun: out-of-bounds
}

int main(int, char **words) {
  CASE(kernelOverrun) {
    float *values;
    cudaMalloc(&values, 1000 * sizeof(float));
    for (int round = 0; round < 3; round++) overrun<<<4, 256>>>(values);
    cudaFree(values);
  }
  CASE(readsDeviceMemory) {
    use(m.device[3]); // readsDeviceMemory: device-pointer-on-host
  }
  CASE(freesDeviceMemory) {
    free(m.device); // freesDeviceMemory: mismatched-free
  }
  CASE(readsFreedManaged) {
    cudaFree(m.managed);
    use(m.managed[0]); // readsFreedManaged: use-after-free
  }
  CASE(crashes) {
    use(*(volatile int *)(size_t)atoi("8")); // crashes: host-crash
  }
  CASE(readsTooEarly) {
    fill<<<N / 256, 256>>>(m.managed, 5);
    use(m.managed[100]); // readsTooEarly: missing-sync
  }
  CASE(readsSumTooEarly) {
    int *total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    count<<<2, 32>>>(total);
    use(*total); // readsSumTooEarly: missing-sync
    cudaFree(total);
  }
  CASE(waitsForOtherStream) {
    cudaMemcpyAsync(m.pinned, m.device, N * sizeof(int), cudaMemcpyDeviceToHost, m.a);
    cudaStreamSynchronize(m.b);
    use(m.pinned[0]); // waitsForOtherStream: missing-sync
  }
  CASE(refillsTooEarly) {
    cudaMemcpyAsync(m.device, m.pinned, N * sizeof(int), cudaMemcpyHostToDevice, m.a);
    use(m.pinned[0]);
    m.pinned[1] = 1; // refillsTooEarly: missing-sync
  }
  CASE(racesKernels) {
    fill<<<1, 256, 0, m.a>>>(m.device, 1);
    twice<<<1, 256, 0, m.b>>>(m.device, m.other); // racesKernels: stream-race
  }
  CASE(racesDefaultStream) {
    cudaStream_t free;
    cudaStreamCreateWithFlags(&free, cudaStreamNonBlocking);
    fill<<<1, 256, 0, free>>>(m.device, 1);
    cudaMemcpy(m.pinned, m.device, 64, cudaMemcpyDeviceToHost); // racesDefaultStream: stream-race
  }
  CASE(racesInGraph) {
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaStreamBeginCapture(m.a, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, m.a), cudaStreamWaitEvent(m.b, fork);
    fill<<<1, 256, 0, m.a>>>(m.device, 1);
    fill<<<1, 256, 0, m.b>>>(m.device, 2); // racesInGraph: stream-race
    cudaEventRecord(join, m.b), cudaStreamWaitEvent(m.a, join);
    cudaStreamEndCapture(m.a, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    cudaGraphLaunch(executable, m.a);
  }
  CASE(leaks) {
    for (int round = 0; round < 3; round++) {
      int *scratch;
      cudaMalloc(&scratch, 1024); // leaks: memory-leak
    }
  }
  CASE(callsWrongly) {
    int host[4] = {};
    cudaMemcpy(m.device, host, 16, cudaMemcpyDeviceToHost); // callsWrongly: invalid-call
    cudaMemset(m.device + 1, 0, N * sizeof(int)); // callsWrongly: invalid-call
    cudaFree(m.pinned); // callsWrongly: invalid-call
    fill<<<1, 2048>>>(m.device, 0); // callsWrongly: invalid-launch
  }
  CASE(passesTheLimit) {
    void *large;
    puts(cudaGetErrorName(cudaMalloc(&large, 65 << 20))); // passesTheLimit: invalid-call
  }
  CASE(neverWaits) {
    greet<<<1, 1>>>(); // neverWaits: missing-sync
    m.device = m.other = m.pinned = m.managed = nullptr;
    exit(3);
  }
  CASE(needsWhatIsMissing) {
    cudaIpcMemHandle_t handle;
    puts("before");
    cudaIpcGetMemHandle(&handle, m.device); // needsWhatIsMissing: not-emulated
    puts("after");
  }

  CASE(printsInOrder) {
    greet<<<1, 1>>>();
    puts("host");
    cudaDeviceSynchronize();
    puts("done");
  }
  CASE(ordersStreams) {
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    fill<<<1, 256, 0, m.a>>>(m.device, 1);
    cudaEventRecord(filled, m.a), cudaStreamWaitEvent(m.b, filled);
    twice<<<1, 256, 0, m.b>>>(m.device, m.other);
    twice<<<1, 256>>>(m.other, m.device);
    twice<<<1, 256, 0, m.a>>>(m.device, m.managed);
    while (cudaStreamQuery(m.a) == cudaErrorNotReady) {}
    use(m.managed[255]);
  }
  CASE(sharesBuffers) {
    fillEveryOther<<<1, 256, 0, m.a>>>(m.other), fillEveryOther<<<1, 256, 0, m.b>>>(m.other + 1);
    fillBytes<<<1, 32, 0, m.a>>>((char *)m.managed, 1001), fillBytes<<<1, 32, 0, m.b>>>((char *)m.managed + 1001, 1001);
    count<<<1, 32, 0, m.a>>>(m.device), count<<<1, 32, 0, m.b>>>(m.device);
    cudaMemcpyAsync(m.pinned, m.device + 8, 5000, cudaMemcpyDeviceToHost, m.a);
    m.managed[N - 1] = m.pinned[1251] = 4;
    // The system writes next to what the copy uses, in the same page.
    FILE *zeros = fopen("/dev/zero", "rb");
    use(int(fread(m.pinned + 1250, 1, 8192, zeros)));
  }
  CASE(hearsFromCallback) {
    static std::atomic<int> step;
    cudaMemcpyAsync(m.pinned, m.device, N * sizeof(int), cudaMemcpyDeviceToHost, m.a);
    cudaLaunchHostFunc(m.a, [](void *) { while (step != 1) {} step = 2; }, nullptr);
    for (step = 1; step != 2;) {}
    use(m.pinned[0]);
  }
  CASE(feedsWaitingKernels) {
    *m.pinned = 0;
    await<<<1, 1, 0, m.a>>>(m.pinned, m.managed);
    *(volatile int *)m.pinned = 3;
    cudaStreamSynchronize(m.a);
    use(*m.managed);
    await<<<1, 1, 0, m.a>>>(m.device, m.managed);
    raise<<<1, 1, 0, m.b>>>(m.device);
    cudaDeviceSynchronize();
    use(*m.managed);
  }
  CASE(usesThreads) {
    auto work = [](int *part) {
      for (int round = 0; round < 50; round++) {
        fill<<<1, 1024, 0, cudaStreamPerThread>>>(part, round);
        cudaStreamSynchronize(cudaStreamPerThread);
        part[0] += part[1];
      }
    };
    std::thread first(work, m.managed), second(work, m.managed + 1024);
    first.join(), second.join();
    use(m.managed[0] + m.managed[1024]);
  }
  CASE(damagesHeap) {
    // With a second thread, malloc takes its lock, and still holds it when it finds the damage.
    std::thread([] {}).join();
    void *volatile twice = malloc(2000), *volatile after = malloc(2000);
    free(twice), free(twice), free(after);
  }
  CASE(neverEnds) countDown<<<8, 128>>>(m.device);
  CASE(takesLong) {
    puts("started"), fflush(stdout);
    crawl<<<1000000, 1>>>((float *)m.device);
  }
}
