// Streams, events and callbacks.
#pragma once
#include "../streams.h"

namespace warpwise::host {

constexpr int kGreatestPriority = -5;

inline void makeStream(cudaStream_t* result, unsigned flags, int priority) {
  require(result && !(flags & ~cudaStreamNonBlocking));
  Stream& stream = streams[*result = streams.add()];
  stream.flags = flags;
  stream.priority = std::clamp(priority, kGreatestPriority, 0);
}

// The host may not wait for other work either, while it captures.
template <class Awaited>
const Clock& awaitable(Awaited& awaited) {
  const Clock& work = workOf(awaited);
  refuseUnsafeCall();
  return work;
}

API cudaStreamCreate(cudaStream_t* stream) { return serve(THIS_CALL, [&] { makeStream(stream, cudaStreamDefault, 0); }); }
API cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) { return serve(THIS_CALL, [&] { makeStream(stream, flags, 0); }); }

API cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return serve(THIS_CALL, [&] { makeStream(stream, flags, priority); });
}

API cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { return serve(THIS_CALL, [&] { give(least, 0), give(greatest, kGreatestPriority); }); }
API cudaStreamDestroy(cudaStream_t stream) { return serve(THIS_CALL, [&] { streams.remove(stream); }); }
API cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) { return serve(THIS_CALL, [&] { needed(flags) = streamOf(stream).flags; }); }
API cudaStreamGetPriority(cudaStream_t stream, int* priority) { return serve(THIS_CALL, [&] { needed(priority) = streamOf(stream).priority; }); }
API cudaStreamGetId(cudaStream_t stream, unsigned long long* id) { return serve(THIS_CALL, [&] { needed(id) = streamOf(stream).lane.id; }); }
API cudaStreamGetDevice(cudaStream_t stream, int* device) { return serve(THIS_CALL, [&] { streamOf(stream), needed(device) = 0; }); }
API cudaStreamSynchronize(cudaStream_t stream) { return serve(THIS_CALL, [&] { waitFor(awaitable(streamOf(stream))); }); }
API cudaStreamQuery(cudaStream_t stream) { return serve(THIS_CALL, [&] { query(awaitable(streamOf(stream))); }); }

API cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id, const cudaStreamAttrValue* value) {
  return serve(THIS_CALL, [&] { streamOf(stream).attributes[id] = needed(value); });
}

API cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue* value) {
  return serve(THIS_CALL, [&] { needed(value) = streamOf(stream).attributes[id]; });
}

API cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return serve(THIS_CALL, [&] { streamOf(to).attributes = streamOf(from).attributes; });
}

API cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return serve(THIS_CALL, [&] { require(function != nullptr), enqueue(streamOf(stream), hostAction([=] { function(data); })); });
}

API cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return serve(THIS_CALL, [&] {
    Stream& stream = streamOf(handle);
    require(callback && flags == 0);
    if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
    // Unlike a host function, it is called after a failure too.
    if (unseenFailure != cudaSuccess) std::thread(callback, handle, unseenFailure, data).detach();
    else enqueue(stream, hostAction([=] { callback(handle, cudaSuccess, data); }));
  });
}

inline void makeEvent(cudaEvent_t* result, unsigned flags) {
  require(result && !(flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)));
  events[*result = events.add()].flags = flags;
}

// In a capture an event is only an edge, unless it is to be seen from outside the graph.
inline void recordEvent(cudaEvent_t handle, Stream& stream, unsigned flags) {
  Event& event = events[handle];
  if (!stream.capture || (flags & cudaEventRecordExternal)) return enqueue(stream, eventNode(cudaGraphNodeTypeEventRecord, handle));
  requireSoundCapture(*stream.capture);
  event.capture = stream.capture;
  event.frontier = stream.frontier;
}

inline void waitForEvent(Stream& stream, cudaEvent_t handle, unsigned flags) {
  const Event& event = events[handle];
  const bool isEdge = event.capture && !event.capture->isOver;
  if (!isEdge && stream.capture && !(flags & cudaEventWaitExternal)) {
    if (event.time) spoil(*stream.capture, cudaErrorStreamCaptureIsolation);
    return;
  }
  if (!isEdge) return enqueue(stream, eventNode(cudaGraphNodeTypeWaitEvent, handle));
  if (&stream == &legacyStream) spoil(*event.capture, cudaErrorStreamCaptureImplicit);
  if (stream.capture && stream.capture != event.capture) spoil(*stream.capture, cudaErrorStreamCaptureMerge);
  if (!stream.capture) (stream.capture = event.capture)->streams.push_back(stream.shared_from_this());
  for (const cudaGraphNode_t node : event.frontier)
    if (!std::count(stream.frontier.begin(), stream.frontier.end(), node)) stream.frontier.push_back(node);
}

API cudaEventCreate(cudaEvent_t* event) { return serve(THIS_CALL, [&] { makeEvent(event, cudaEventDefault); }); }
API cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return serve(THIS_CALL, [&] { makeEvent(event, flags); }); }
API cudaEventDestroy(cudaEvent_t event) { return serve(THIS_CALL, [&] { events.remove(event); }); }
API cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return serve(THIS_CALL, [&] { recordEvent(event, streamOf(stream), 0); }); }
API cudaEventSynchronize(cudaEvent_t event) { return serve(THIS_CALL, [&] { waitFor(awaitable(events[event])); }); }
API cudaEventQuery(cudaEvent_t event) { return serve(THIS_CALL, [&] { query(awaitable(events[event])); }); }

API cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return serve(THIS_CALL, [&] { recordEvent(event, streamOf(stream), flags); });
}

API cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return serve(THIS_CALL, [&] { waitForEvent(streamOf(stream), event, flags); });
}

// The time that the emulator took, which says nothing of a GPU's.
inline void timeBetween(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  for (const cudaEvent_t handle : {first, second}) {
    const Event& event = events[handle];
    require(!event.capture, cudaErrorInvalidValue);
    require(event.time && !(event.flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle);
    query(event.clock);
  }
  needed(milliseconds) = std::chrono::duration<float, std::milli>(*events[second].time - *events[first].time).count();
}

API cudaEventElapsedTime(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  return serve(THIS_CALL, [&] { timeBetween(milliseconds, first, second); });
}

#if CUDART_VERSION >= 12080 && CUDART_VERSION < 13000
API cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t first, cudaEvent_t second) {
  return serve(THIS_CALL, [&] { timeBetween(milliseconds, first, second); });
}
#endif

}  // namespace warpwise::host
