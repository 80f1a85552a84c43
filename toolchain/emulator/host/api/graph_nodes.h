// Adding nodes to a graph, and changing what they do.
#pragma once
#include "../launch.h"
#include "capture.h"
#include "copies.h"
#include "pools.h"

namespace warpwise::host {

inline Node nodeOf(const cudaKernelNodeParams& launch) { return kernelNode(launch, launch.sharedMemBytes); }
inline Node nodeOf(const Copy& copy) { return nodeOf(copyAction(copy)); }
inline Node nodeOf(const cudaMemcpy3DParms& copy) { return nodeOf(copyOf(copy)); }

inline Node nodeOf(const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  return nodeOf(fillAction({linear(fill.dst, fill.pitch), {fill.width * fill.elementSize, fill.height}, fill.value, fill.elementSize}));
}

inline Node nodeOf(const cudaHostNodeParams& call) {
  require(call.fn != nullptr);
  return nodeOf(hostAction([call] { call.fn(call.userData); }));
}

inline Node childNode(std::shared_ptr<const Graph> sorted) {
  Node node = nodeOf(Action{cudaGraphNodeTypeGraph});
  node.child = std::move(sorted);
  return node;
}

// The node keeps its place in the graph.
inline void replaceContent(Node& node, const Node& content) {
  require(node.action.type == content.action.type);
  node.action = content.action, node.child = content.child, node.event = content.event, node.launch = content.launch;
}

#define NEW_NODE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count
#define ADD_NODE(content) serve(THIS_CALL, [&] { needed(node), *node = addNode(graph, listOf(after, count), content); })

API cudaGraphAddEmptyNode(NEW_NODE) { return ADD_NODE(Node()); }
API cudaGraphAddKernelNode(NEW_NODE, const cudaKernelNodeParams* launch) { return ADD_NODE(nodeOf(needed(launch))); }
API cudaGraphAddMemcpyNode(NEW_NODE, const cudaMemcpy3DParms* copy) { return ADD_NODE(nodeOf(needed(copy))); }
API cudaGraphAddMemsetNode(NEW_NODE, const cudaMemsetParams* fill) { return ADD_NODE(nodeOf(needed(fill))); }
API cudaGraphAddHostNode(NEW_NODE, const cudaHostNodeParams* call) { return ADD_NODE(nodeOf(needed(call))); }
API cudaGraphAddChildGraphNode(NEW_NODE, cudaGraph_t child) { return ADD_NODE(childNode(snapshot(graphs[child]))); }
API cudaGraphAddEventRecordNode(NEW_NODE, cudaEvent_t event) { return ADD_NODE(eventNode(cudaGraphNodeTypeEventRecord, event)); }
API cudaGraphAddEventWaitNode(NEW_NODE, cudaEvent_t event) { return ADD_NODE(eventNode(cudaGraphNodeTypeWaitEvent, event)); }
API cudaGraphAddMemFreeNode(NEW_NODE, void* pointer) { return ADD_NODE(nodeOf(freeAction(pointer))); }

API cudaGraphAddMemAllocNode(NEW_NODE, cudaMemAllocNodeParams* wanted) {
  return ADD_NODE(nodeOf(allocationAction(&needed(wanted).dptr, needed(wanted).bytesize)));
}

API cudaGraphAddMemcpyNode1D(NEW_NODE, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return ADD_NODE(nodeOf(Copy{linear(to), linear(from), {bytes}, kind}));
}

API cudaGraphAddMemcpyNodeToSymbol(NEW_NODE, const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return ADD_NODE(nodeOf(copyToVariable(symbol, from, bytes, offset, kind)));
}

API cudaGraphAddMemcpyNodeFromSymbol(NEW_NODE, void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return ADD_NODE(nodeOf(copyFromVariable(to, symbol, bytes, offset, kind)));
}

#if CUDART_VERSION >= 12020
inline Node nodeOf(cudaGraphNodeParams& given) {
  const auto& [kernel, fill] = std::tie(given.kernel, given.memset);
  switch (given.type) {
    case cudaGraphNodeTypeEmpty: return {};
    case cudaGraphNodeTypeKernel:
      return nodeOf(cudaKernelNodeParams{kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes, kernel.kernelParams, kernel.extra});
    case cudaGraphNodeTypeMemcpy: return nodeOf(given.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return nodeOf(cudaMemsetParams{fill.dst, fill.pitch, fill.value, fill.elementSize, fill.width, fill.height});
    case cudaGraphNodeTypeHost: return nodeOf(cudaHostNodeParams{given.host.fn, given.host.userData});
    case cudaGraphNodeTypeGraph: return childNode(snapshot(graphs[given.graph.graph]));
    case cudaGraphNodeTypeWaitEvent: return eventNode(given.type, given.eventWait.event);
    case cudaGraphNodeTypeEventRecord: return eventNode(given.type, given.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc: return nodeOf(allocationAction(&given.alloc.dptr, given.alloc.bytesize));
    case cudaGraphNodeTypeMemFree: return nodeOf(freeAction(given.free.dptr));
    default: notEmulated(std::string(currentCall) + " (cudaGraphNodeType " + std::to_string(given.type) + ')');
  }
}

API cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, EDGE_DATA(const cudaGraphEdgeData*) size_t count, cudaGraphNodeParams* given) {
  return ADD_NODE(nodeOf(needed(given)));
}
#endif

#define SET_NODE(content) serve(THIS_CALL, [&] { replaceContent(nodes[node], content); })

API cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) { return SET_NODE(nodeOf(needed(launch))); }
API cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) { return SET_NODE(nodeOf(needed(copy))); }
API cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) { return SET_NODE(nodeOf(needed(fill))); }
API cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) { return SET_NODE(nodeOf(needed(call))); }

API cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return SET_NODE(nodeOf(Copy{linear(to), linear(from), {bytes}, kind}));
}

API cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* launch) {
  return serve(THIS_CALL, [&] { needed(launch) = needed(nodes[node].launch.get()); });
}

API cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) { return serve(THIS_CALL, [&] { needed(type) = nodes[node].action.type; }); }

}  // namespace warpwise::host
