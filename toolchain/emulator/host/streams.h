// Streams and events: the order that they give to jobs, or, while they are captured, to a graph's nodes.
#pragma once
#include "graph.h"

namespace warpwise::host {

struct Stream;

struct Capture {
  u64 id = nextSerial();
  cudaGraph_t graph = nullptr;
  bool ownsGraph = true, isSpoilt = false, isOver = false;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  // The first is where it began.
  std::vector<std::shared_ptr<Stream>> streams;
};

struct Stream : std::enable_shared_from_this<Stream> {
  Lane lane;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  std::map<int, cudaStreamAttrValue> attributes;
  std::shared_ptr<Capture> capture;
  // What the next captured node will depend on.
  std::vector<cudaGraphNode_t> frontier;

  bool isBlocking() const { return !(flags & cudaStreamNonBlocking); }
};

struct Event {
  unsigned flags = cudaEventDefault;
  Clock clock;
  // Null until it is recorded, and set when that record's turn comes.
  std::shared_ptr<Time::time_point> time;
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;
};

inline auto& streams = forever<Handles<cudaStream_t, Stream>>();
inline auto& events = forever<Handles<cudaEvent_t, Event>>();
inline auto& captures = forever<std::list<std::shared_ptr<Capture>>>();
inline Stream& legacyStream = forever<Stream>();
// All that blocking streams were given, which the legacy stream waits for.
inline Clock& blockingClock = forever<Clock>();
inline thread_local cudaStreamCaptureMode threadCaptureMode = cudaStreamCaptureModeGlobal;

inline Stream& streamOf(cudaStream_t handle) {
  if (handle != cudaStreamPerThread && (handle || !usesThreadStream))
    return !handle || handle == cudaStreamLegacy ? legacyStream : streams[handle];
  thread_local cudaStream_t own = nullptr;
  if (!streams.all.count(own)) own = streams.add();
  return streams[own];
}

[[noreturn]] inline void spoil(Capture& capture, cudaError_t error) {
  capture.isSpoilt = true;
  throw Refusal{error};
}

inline void refuseWhileCapturing(const std::function<bool(const Capture&)>& matters, cudaError_t error) {
  bool isRefused = false;
  for (const auto& capture : captures)
    if (matters(*capture)) isRefused = capture->isSpoilt = true;
  require(!isRefused, error);
}

// For calls such as cudaMalloc, whose effect a graph would not repeat.
inline void refuseUnsafeCall() {
  const auto forbids = [](const Capture& capture) {
    if (threadCaptureMode == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed) return false;
    const bool areBothGlobal = capture.mode == cudaStreamCaptureModeGlobal && threadCaptureMode == cudaStreamCaptureModeGlobal;
    return areBothGlobal || capture.thread == std::this_thread::get_id();
  };
  refuseWhileCapturing(forbids, cudaErrorStreamCaptureUnsupported);
}

// The stream's lane, once it has taken in what the default stream's rules make it wait for.
inline Lane& orderedLane(Stream& stream) {
  if (&stream == &legacyStream) {
    const auto blocksIt = [](const Capture& capture) {
      return std::any_of(capture.streams.begin(), capture.streams.end(), [](const auto& each) { return each->isBlocking(); });
    };
    refuseWhileCapturing(blocksIt, cudaErrorStreamCaptureImplicit);
    blockingClock.forget(hostClock);
    stream.lane.clock.join(blockingClock);
  } else if (stream.isBlocking()) {
    stream.lane.clock.join(legacyStream.lane.clock);
  }
  return stream.lane;
}

inline void record(Event& event, Lane& lane) {
  const auto time = std::make_shared<Time::time_point>();
  submit(lane, {cudaGraphNodeTypeEventRecord, [time](const JobPointer&) { *time = Time::now(); }});
  event = {event.flags, lane.clock, time, nullptr, {}};
}

inline void submitNode(Lane& lane, const Node& node, Branches& branches) {
  if (node.child) submitGraph(lane, *node.child, branches);
  else if (node.action.type == cudaGraphNodeTypeEventRecord) record(*node.event, lane);
  else if (node.action.type == cudaGraphNodeTypeWaitEvent) lane.clock.join(node.event->clock);
  else submit(lane, node.action);
}

inline Node eventNode(cudaGraphNodeType type, cudaEvent_t event) {
  Node node = nodeOf({type});
  node.event = events.shared(event);
  return node;
}

inline void giveTo(Stream& stream, const std::function<void(Lane&)>& submitting) {
  submitting(orderedLane(stream));
  if (stream.isBlocking() && &stream != &legacyStream) blockingClock.join(stream.lane.clock);
  performReadyJobs();
}

inline void requireSoundCapture(const Capture& capture) { require(!capture.isSpoilt, cudaErrorStreamCaptureInvalidated); }

inline void enqueue(Stream& stream, Node node) {
  Branches branches;
  if (!stream.capture) return giveTo(stream, [&](Lane& lane) { submitNode(lane, node, branches); });
  requireSoundCapture(*stream.capture);
  stream.frontier = {addNode(stream.capture->graph, stream.frontier, std::move(node))};
}

inline void enqueue(Stream& stream, Action action) { enqueue(stream, nodeOf(std::move(action))); }

// What the host must wait for, to have waited for the stream.
inline const Clock& workOf(Stream& stream) {
  if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
  return orderedLane(stream).clock;
}

inline const Clock& workOf(const Event& event) {
  if (event.capture) spoil(*event.capture, cudaErrorCapturedEvent);
  return event.clock;
}

}  // namespace warpwise::host
