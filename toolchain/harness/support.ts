// The C++ that a harness carries with it, so that the file builds anywhere with no flag.

export const HEADERS = ["cmath", "cstdint", "cstdio", "cstdlib", "type_traits", "vector", "cuda_runtime.h"];

export const BASICS = `inline void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s: %s\\n", what, cudaGetErrorString(status));
  exit(1);
}

// The same numbers for the same seed, on every machine.
struct Random {
  uint64_t state;
  uint32_t next() {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return uint32_t(((state ^ (state >> 29)) * 0xbf58476d1ce4e5b9ull) >> 32);
  }
  template <class T> void uniform(T& out, double low, double high) { out = T(float(low + (high - low) * next() / 4294967296.0)); }
  template <class T> void below(T& out, uint64_t limit) { out = T(next() % limit); }
};

// Elements on the host, zero at first, and their copy for the kernel.
template <class T> struct Buffer {
  using Element = std::conditional_t<std::is_same<T, bool>::value, char, T>;
  std::vector<Element> host;
  T* copy = nullptr;
  size_t margin;
  bool isOnDevice;
  explicit Buffer(size_t count, size_t margin = 0, bool isOnDevice = true) : host(count), margin(margin), isOnDevice(isOnDevice) {
    if (isOnDevice) check(cudaMalloc(&copy, bytes()), "cudaMalloc");
    else copy = (T*)malloc(bytes());
  }
  ~Buffer() { isOnDevice ? (void)cudaFree(copy) : free(copy); }
  size_t bytes() const { return host.size() * sizeof(T); }
  T* get() { return copy + margin; }
  T* onHost() { return (T*)host.data() + margin; }
  void upload() { check(cudaMemcpy(copy, host.data(), bytes(), cudaMemcpyDefault), "upload"); }
  void download() { check(cudaMemcpy(host.data(), copy, bytes(), cudaMemcpyDefault), "download"); }
};`;

export const SHOWING = `template <class T, class Part> void show(const char* name, Buffer<T>& buffer, Part part) {
  double sum = 0;
  for (auto& each : buffer.host) sum += float(part(each));
  printf("%s:", name);
  for (size_t i = buffer.margin; i < buffer.host.size() && i < buffer.margin + 6; i++) printf(" %g", float(part(buffer.host[i])));
  printf(" (%zu elements, sum %g)\\n", buffer.host.size(), sum);
}
template <class T> void show(const char* name, Buffer<T>& buffer) { show(name, buffer, [](auto each) { return each; }); }`;

export const COOPERATING = `template <class... Parameters, class... Arguments>
void cooperate(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t sharedBytes, Arguments... arguments) {
  [&](Parameters... values) {
    void* pointers[] = {&values..., nullptr};
    cudaLaunchCooperativeKernel((void*)kernel, grid, block, pointers, sharedBytes);
  }(arguments...);
}`;

export const SEEDING = `template <class State> __global__ void seed(State* states, size_t count) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < count) curand_init(i, 0, 0, &states[i]);
}`;

export const MEASURING_HEADERS = ["algorithm", "cstring", "string"];

/**
 * Arguments: a folder, the milliseconds to spend on timing each launch (0 for none), and then the launches.
 * It writes a line of JSON to `records` at each step, and each output to a file named after its content.
 */
export const MEASURING = `struct Memory {
  void *host, *copy;
  size_t bytes;
  bool isRead, isWritten;
};
template <class T> Memory memory(Buffer<T>& buffer, bool isRead, bool isWritten) {
  return {buffer.host.data(), buffer.copy, buffer.bytes(), isRead, isWritten};
}

class Recorder {
 public:
  Recorder(int argc, char** argv, std::vector<Memory> all) : launches(argv + 3, argv + argc), folder(argv[1]), budgetMs(atof(argv[2])), all(all) {
    records = fopen((folder + "/records").c_str(), "w");
    if (!records) perror(argv[1]), exit(2);
    if (budgetMs > 0) describeDevice();
  }
  ~Recorder() {
    fclose(records);
    if (flush) cudaFree(flush);
  }

  template <class Launch> void run(Launch launch) {
    for (size_t at = 0; at < launches.size(); at++) {
      dim3 grid, block;
      unsigned shared = 0;
      sscanf(launches[at].c_str(), "%u,%u,%u,%u,%u,%u,%u", &grid.x, &grid.y, &grid.z, &block.x, &block.y, &block.z, &shared);
      for (Memory& each : all) check(cudaMemcpy(each.copy, each.host, each.bytes, cudaMemcpyDefault), "upload");
      say(at, "\\"started\\":true");
      launch(grid, block, shared);
      if (!succeeded(at)) continue;
      say(at, "\\"outputs\\":" + saveOutputs(true));
      if (budgetMs <= 0) continue;
      std::string times = time([&] { launch(grid, block, shared); });
      if (succeeded(at)) say(at, "\\"timesMs\\":" + times);
    }
  }

  void saveReference() { say(0, "\\"reference\\":" + saveOutputs(false)); }

 private:
  std::vector<std::string> launches;
  std::string folder;
  double budgetMs;
  std::vector<Memory> all;
  FILE* records;
  void* flush = nullptr;
  int flushBytes = 0;
  std::vector<char> staged;

  void say(size_t at, const std::string& fields) {
    fprintf(records, "{\\"launch\\":%zu,%s}\\n", at, fields.c_str());
    fflush(records);
  }

  void describeDevice() {
    cudaDeviceProp device;
    int kilohertz = 0, bits = 0;
    check(cudaGetDeviceProperties(&device, 0), "cudaGetDeviceProperties");
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0);
    cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, 0);
    cudaGetLastError();
    flushBytes = device.l2CacheSize;
    check(cudaMalloc(&flush, flushBytes), "cudaMalloc");
    say(0, "\\"gpu\\":\\"" + std::string(device.name) + "\\",\\"peak\\":" + std::to_string(250ll * kilohertz * bits));
  }

  // A launch that is refused costs only itself; after a fault, the process can do no more.
  bool succeeded(size_t at) {
    cudaError_t refusal = cudaGetLastError(), fault = cudaDeviceSynchronize();
    if (refusal == cudaSuccess && fault == cudaSuccess) return true;
    say(at, "\\"error\\":" + std::to_string(int(fault ? fault : refusal)));
    if (fault) exit(1);
    return false;
  }

  std::string saveOutputs(bool fromCopy) {
    std::string names;
    for (Memory& each : all) {
      if (!each.isWritten) continue;
      staged.assign((each.bytes + 7) / 8 * 8, 0);
      if (fromCopy) check(cudaMemcpy(staged.data(), each.copy, each.bytes, cudaMemcpyDefault), "download");
      else memcpy(staged.data(), each.host, each.bytes);
      uint64_t hash = each.bytes, word;
      for (size_t i = 0; i < staged.size(); i += 8) {
        memcpy(&word, &staged[i], 8);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15ull;
        hash ^= hash >> 32;
      }
      const std::string name = std::to_string(hash), path = folder + "/" + name;
      FILE* file = fopen(path.c_str(), "rb");
      if (!file) {
        file = fopen(path.c_str(), "wb");
        if (!file || fwrite(staged.data(), 1, each.bytes, file) != each.bytes || fflush(file)) perror(path.c_str()), exit(2);
      }
      fclose(file);
      names += (names.empty() ? "\\"" : ",\\"") + name + "\\"";
    }
    return "[" + names + "]";
  }

  // Every round starts from the same inputs and an empty cache. The rounds are queued ahead, so none waits for the host.
  template <class Launch> std::string time(Launch launch) {
    fflush(stdout);
#ifdef _WIN32
    if (!freopen("NUL", "w", stdout)) exit(2);
#else
    if (!freopen("/dev/null", "w", stdout)) exit(2);
#endif
    std::vector<void*> fresh(all.size());
    for (size_t i = 0; i < all.size(); i++) {
      if (!all[i].isWritten || !all[i].isRead) continue;
      check(cudaMalloc(&fresh[i], all[i].bytes), "cudaMalloc");
      check(cudaMemcpy(fresh[i], all[i].host, all[i].bytes, cudaMemcpyDefault), "upload");
    }
    auto rounds = [&](int count) {
      std::vector<cudaEvent_t> events(2 * count);
      for (cudaEvent_t& event : events) cudaEventCreate(&event);
      for (int round = 0; round < count; round++) {
        for (size_t i = 0; i < all.size(); i++)
          if (fresh[i]) cudaMemcpy(all[i].copy, fresh[i], all[i].bytes, cudaMemcpyDefault);
        cudaMemsetAsync(flush, 0, flushBytes);
        cudaEventRecord(events[2 * round]);
        launch();
        cudaEventRecord(events[2 * round + 1]);
      }
      cudaDeviceSynchronize();
      std::vector<float> times(count);
      for (int round = 0; round < count; round++) cudaEventElapsedTime(&times[round], events[2 * round], events[2 * round + 1]);
      for (cudaEvent_t event : events) cudaEventDestroy(event);
      return times;
    };
    const int count = int((std::max)(3.0, (std::min)(60.0, budgetMs / (rounds(1)[0] + 1e-3))));
    rounds(count / 3);
    std::string list;
    for (float ms : rounds(count)) list += (list.empty() ? "" : ",") + std::to_string(ms);
    for (void* each : fresh) cudaFree(each);
    return "[" + list + "]";
  }
};`;
