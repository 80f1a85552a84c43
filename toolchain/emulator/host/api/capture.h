// Capturing what streams are given as a graph.
#pragma once
#include "../streams.h"

// The calls that name edges took this parameter under a new name in CUDA 12.3, and under their own in 13.
#if CUDART_VERSION >= 13000
#define EDGE_DATA(declaration) declaration,
#else
#define EDGE_DATA(declaration)
#endif

namespace warpwise::host {

inline std::vector<cudaGraphNode_t> listOf(const cudaGraphNode_t* handles, size_t count) {
  require(handles || count == 0);
  return {handles, handles + count};
}

inline Capture& beginCapture(Stream& stream, cudaStreamCaptureMode mode) {
  require(&stream != &legacyStream, cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  captures.push_back(stream.capture = std::make_shared<Capture>());
  stream.capture->mode = mode;
  stream.capture->streams = {stream.shared_from_this()};
  return *stream.capture;
}

inline cudaStreamCaptureStatus captureStatusOf(const Stream& stream) {
  if (!stream.capture) return cudaStreamCaptureStatusNone;
  return stream.capture->isSpoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

API cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return serve(THIS_CALL, [&] {
    Capture& capture = beginCapture(streamOf(stream), mode);
    capture.graph = graphs.add();
  });
}

#if CUDART_VERSION >= 12030
API cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after, const cudaGraphEdgeData*, size_t count, cudaStreamCaptureMode mode) {
  return serve(THIS_CALL, [&] {
    graphs[graph];
    Capture& capture = beginCapture(streamOf(stream), mode);
    capture.graph = graph;
    capture.ownsGraph = false;
    streamOf(stream).frontier = listOf(after, count);
  });
}
#endif

// Each stream that joined the capture must have been waited for by the one where it began.
inline bool isJoined(const Capture& capture) {
  std::vector<cudaGraphNode_t> open = capture.streams.front()->frontier;
  std::set<cudaGraphNode_t> reached(open.begin(), open.end());
  while (!open.empty()) {
    const Node& node = nodes[open.back()];
    open.pop_back();
    for (const cudaGraphNode_t dependency : node.dependencies)
      if (reached.insert(dependency).second) open.push_back(dependency);
  }
  for (const auto& stream : capture.streams)
    for (const cudaGraphNode_t node : stream->frontier)
      if (!reached.count(node)) return false;
  return true;
}

API cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return serve(THIS_CALL, [&] {
    const std::shared_ptr<Capture> capture = streamOf(handle).capture;
    give(graph, nullptr);
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->streams.front().get() != &streamOf(handle)) spoil(*capture, cudaErrorStreamCaptureUnmatched);
    const bool isOwnThread = capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == std::this_thread::get_id();
    const cudaError_t error = !isOwnThread         ? cudaErrorStreamCaptureWrongThread
                              : capture->isSpoilt  ? cudaErrorStreamCaptureInvalidated
                              : isJoined(*capture) ? cudaSuccess
                                                   : cudaErrorStreamCaptureUnjoined;
    for (const auto& stream : std::exchange(capture->streams, {})) stream->capture = nullptr, stream->frontier.clear();
    capture->isOver = true;
    captures.remove(capture);
    if (error == cudaSuccess) return give(graph, capture->graph);
    if (capture->ownsGraph) destroyGraph(capture->graph);
    throw Refusal{error};
  });
}

API cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) { return serve(THIS_CALL, [&] { std::swap(needed(mode), threadCaptureMode); }); }

API cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return serve(THIS_CALL, [&] { needed(status) = captureStatusOf(streamOf(stream)); });
}

#if CUDART_VERSION < 12000
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2
#endif
API cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status, unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** frontier, EDGE_DATA(const cudaGraphEdgeData** edges) size_t* count) {
  return serve(THIS_CALL, [&] {
    const Stream& stream = streamOf(handle);
    needed(status) = captureStatusOf(stream);
    if (!stream.capture) return;
    give(id, stream.capture->id), give(graph, stream.capture->graph);
    give(frontier, stream.frontier.data()), give(count, stream.frontier.size());
#if CUDART_VERSION >= 13000
    give(edges, nullptr);
#endif
  });
}

API cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* added, EDGE_DATA(const cudaGraphEdgeData*) size_t count, unsigned flags) {
  return serve(THIS_CALL, [&] {
    Stream& stream = streamOf(handle);
    require(stream.capture != nullptr, cudaErrorIllegalState);
    const std::vector<cudaGraphNode_t> list = listOf(added, count);
    if (flags & cudaStreamSetCaptureDependencies) stream.frontier.clear();
    stream.frontier.insert(stream.frontier.end(), list.begin(), list.end());
  });
}

}  // namespace warpwise::host
