// Hands a launch to the device, and takes in what came of it.
#pragma once
#include <atomic>

#include "checks/launches.h"
#include "graph.h"

namespace warpwise::host {

inline std::atomic<int> runningKernels{0};
inline thread_local bool isInKernel = false;
inline std::atomic<bool> isAskedToStop{false};

inline void countLaunch(const Kernel& kernel, const device::Launch& launch, const device::Outcome& outcome) {
  Journal::KernelCounts& counts = journal.kernel(kernel.symbol);
  counts.blocks += outcome.blocksDone;
  counts.threads += outcome.blocksDone * launch.block.count();
  for (const std::string& access : outcome.counts) counts.accesses[access]++;
}

inline void countStart(const Kernel& kernel, const device::Launch& launch, StackId stack) {
  Journal::KernelCounts& counts = journal.kernel(kernel.symbol);
  if (counts.launches++ == 0) {
    counts.first.text("name", kernel.name).field("site", siteOf(launch.code->sites[launch.kernel->site]).json());
    counts.first.field("launchSite", siteOf(stack).json()).dim3("grid", extentsOf(launch.grid)).dim3("block", extentsOf(launch.block));
  }
  journal.saveIfDue();
}

// With the parameters that point at its start, any of which can lend it a name.
inline Record originOf(const Block& block, const device::Launch& launch) {
  std::string starts;
  for (u32 index = 0; index < launch.kernel->parameterCount; index++) {
    const Parameter& parameter = launch.kernel->parameters[index];
    const void* value = static_cast<const u8*>(launch.parameters) + parameter.offset;
    if (parameter.bytes == sizeof(u64) && memcmp(value, &block.allocation->address, sizeof(u64)) == 0)
      starts += (starts.empty() ? "" : ",") + std::to_string(index);
  }
  return describe(block).field("startedBy", '[' + starts + ']');
}

inline void reportFindings(const Kernel& kernel, const device::Launch& launch, const device::Outcome& outcome, StackId stack) {
  for (const device::Finding& finding : outcome.findings) {
    Record record = Record().field("fault", finding.json).text("kernel", kernel.name).field("launchSite", siteOf(stack).json());
    if (const Block* block = blockWithId(finding.allocation)) record.field("origin", originOf(*block, launch).json());
    journal.report(kernel.symbol + finding.key, record, finding.count);
  }
}

inline void addUses(const JobPointer& job, const device::Outcome& outcome) {
  std::map<std::pair<u64, Operation>, std::vector<Span>> spans;
  for (const device::Touch& touch : outcome.touches) spans[{touch.allocation, touch.kind}].push_back({touch.begin, touch.end, touch.site});
  for (auto& [key, each] : spans)
    if (Block* block = blockWithId(key.first)) addUse(*block, {job, key.second, std::move(each), outcome.talksToHost || job->hasStalled});
}

inline void holdOutput(const JobPointer& job, device::Outcome& outcome) {
  constexpr size_t kMostLaunchesHeld = 1024;
  if (outcome.output.empty() && outcome.errors.empty()) return;
  // A GPU's queue is no longer either, and each launch prints what the finished ones have left.
  if (heldOutput.size() == kMostLaunchesHeld) printHeld(Clock::upTo(job->serial));
  heldOutput.push_back({job, std::move(outcome.output), std::move(outcome.errors)});
}

inline void runKernel(const Kernel& kernel, device::Launch launch, const JobPointer& job) {
  const auto progress = [&](u64 done) {
    return Record().text("kernel", kernel.name).number("blocksDone", done).number("blocks", launch.grid.count());
  };
  bool hasAnnounced = false;
  launch.onProgress = [&](u64 done) { return hasAnnounced = true, journal.announce(progress(done)), !isAskedToStop; };
  launch.onStall = [&] { return job->action.mayStall && stall(*job) && !isAskedToStop; };
  static const u32 cores = u32(atoi(environmentVariable("WARPWISE_EMULATOR_CORES").c_str()));
  launch.cores = cores;
  launch.heapBytes = std::min<u64>(limits[cudaLimitMallocHeapSize], memoryLimit());
  countStart(kernel, launch, job->action.stack);
  runningKernels++, isInKernel = true;
  device::Outcome outcome = device::run(launch);
  runningKernels--, isInKernel = false;
  if (hasAnnounced) journal.announce({});

  countLaunch(kernel, launch, outcome);
  reportFindings(kernel, launch, outcome, job->action.stack);
  addUses(job, outcome);
  holdOutput(job, outcome);
  if (isAskedToStop || outcome.ending == device::Ending::notEmulated) {
    printHeld(Clock::upTo(nextSerial()));
    if (!isAskedToStop) endWithNoVerdict();
    Record where = progress(outcome.blocksDone);
    if (outcome.stoppedAt) where.field("site", siteOf(*outcome.stoppedAt).json());
    journal.interrupted = where.json();
    journal.save(true);
    endAsAsked();
    _Exit(1);
  }
  if (outcome.ending == device::Ending::outOfMemory)
    reportRefusal({cudaErrorMemoryAllocation}, kernel.name.substr(0, kernel.name.find('(')), job->action.stack);
  if (outcome.ending != device::Ending::finished) unseenFailure = static_cast<cudaError_t>(outcome.ending);
}

inline Dim3 shapeOf(dim3 shape) { return {shape.x, shape.y, shape.z}; }

// The arguments are copied now, as a launch or a graph's node takes them.
inline Node kernelNode(const cudaKernelNodeParams& given, size_t sharedBytes, bool isCooperative = false) {
  Kernel& kernel = kernelOf(given.func, CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
  checkLaunch(kernel, shapeOf(given.gridDim), shapeOf(given.blockDim), sharedBytes, isCooperative);
  if (given.extra) notEmulated("cudaKernelNodeParams::extra");
  require(given.kernelParams || kernel.code->parameterCount == 0);
  awaitCode(kernel);

  struct Kept : cudaKernelNodeParams {
    std::vector<u8> bytes;
    std::vector<void*> pointers;
  };
  const auto kept = std::make_shared<Kept>(Kept{given, std::vector<u8>(kernel.code->parameterBytes), {}});
  for (u32 index = 0; index < kernel.code->parameterCount; index++) {
    const Parameter& parameter = kernel.code->parameters[index];
    kept->pointers.push_back(memcpy(kept->bytes.data() + parameter.offset, given.kernelParams[index], parameter.bytes));
  }
  kept->kernelParams = kept->pointers.data();

  device::Launch launch;
  launch.module = kernel.translation->loaded;
  launch.code = kernel.library;
  launch.kernel = kernel.code;
  launch.grid = shapeOf(given.gridDim);
  launch.block = shapeOf(given.blockDim);
  launch.dynamicSharedBytes = static_cast<u32>(sharedBytes);
  launch.parameters = kept->bytes.data();
  launch.isCooperative = isCooperative;
  const auto run = [&kernel, launch, kept](const JobPointer& job) { runKernel(kernel, launch, job); };
  Node node = nodeOf({cudaGraphNodeTypeKernel, run, kernel.name, journal.currentStack(), kernel.code->seesOrder});
  node.launch = kept;
  return node;
}

}  // namespace warpwise::host
