// Times one function of the program, as the CPU baseline. The program is compiled with -finstrument-functions, whose
// hooks do nothing in the C library; this library is preloaded to take their place.
// WARPWISE_BASELINE_ADDRESSES lists the function's overloads in hexadecimal, as nm prints them.
#include <link.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMaxOverloads = 64;
uintptr_t targets[kMaxOverloads];
int targetCount = 0;

// Time counts while any thread is inside the function, so neither recursion nor threads count it twice.
std::mutex mutex;
long long inside = 0, calls = 0;
Clock::time_point enteredAt;
Clock::duration total{};
thread_local int depth = 0;

bool isTarget(const void* function) {
  for (int index = 0; index < targetCount; index++)
    if (targets[index] == reinterpret_cast<uintptr_t>(function)) return true;
  return false;
}

__attribute__((constructor)) void readTargets() {
  uintptr_t base = 0;
  // The first module is the program itself.
  dl_iterate_phdr([](dl_phdr_info* module, size_t, void* out) { return *static_cast<uintptr_t*>(out) = module->dlpi_addr, 1; }, &base);
  char* rest = getenv("WARPWISE_BASELINE_ADDRESSES");
  while (rest && targetCount < kMaxOverloads) {
    const uintptr_t address = strtoull(rest, &rest, 16);
    if (!address) break;
    targets[targetCount++] = base + address;
    if (*rest == ',') rest++;
  }
}

__attribute__((destructor)) void saveTotal() {
  const char* folder = getenv("WARPWISE_TRACE_FOLDER");
  if (!folder || calls == 0) return;
  char path[4096];
  snprintf(path, sizeof path, "%s/%d.baseline", folder, static_cast<int>(getpid()));
  if (FILE* file = fopen(path, "w")) {
    fprintf(file, "%lld %lld\n", calls, static_cast<long long>(std::chrono::nanoseconds(total).count()));
    fclose(file);
  }
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void __cyg_profile_func_enter(void* function, void*) {
  if (!isTarget(function) || depth++ > 0) return;
  std::lock_guard<std::mutex> lock(mutex);
  calls++;
  if (inside++ == 0) enteredAt = Clock::now();
}

extern "C" __attribute__((visibility("default"))) void __cyg_profile_func_exit(void* function, void*) {
  if (!isTarget(function) || --depth > 0) return;
  std::lock_guard<std::mutex> lock(mutex);
  if (--inside == 0) total += Clock::now() - enteredAt;
}
