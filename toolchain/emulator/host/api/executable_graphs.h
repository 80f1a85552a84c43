// Instantiating, updating and launching graphs.
#pragma once
#include "graph_nodes.h"

namespace warpwise::host {

struct Executable {
  std::shared_ptr<Graph> graph;
  Branches branches;
  // Its launches never overlap, whichever streams they are in.
  Clock lastLaunch;
};

inline auto& executables = forever<Handles<cudaGraphExec_t, Executable, cudaErrorInvalidValue>>();

inline void instantiate(cudaGraphExec_t* result, cudaGraph_t graph) {
  needed(result), *result = executables.add(std::make_shared<Executable>(Executable{snapshot(graphs[graph]), {}, {}}));
}

inline Node& nodeIn(cudaGraphExec_t executable, cudaGraphNode_t original) {
  for (const auto& node : executables[executable].graph->nodes)
    if (node->original == original) return *node;
  throw Refusal{cudaErrorInvalidValue};
}

// For each node, the places of those that it depends on.
inline std::vector<std::set<size_t>> topologyOf(const Graph& sorted) {
  std::unordered_map<cudaGraphNode_t, size_t> places;
  std::vector<std::set<size_t>> topology;
  for (const auto& node : sorted.nodes) {
    places[node->handle] = topology.size();
    topology.emplace_back();
    for (const cudaGraphNode_t dependency : node->dependencies) topology.back().insert(places[dependency]);
  }
  return topology;
}

// Programs try an update to learn whether they must instantiate again, so its failure is no fault.
inline void update(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResult& result) {
  const Graph& old = *executables[executable].graph;
  const std::shared_ptr<Graph> wanted = snapshot(graphs[graph]);
  const auto haveOneType = [](const auto& a, const auto& b) { return a->action.type == b->action.type; };
  result = topologyOf(old) != topologyOf(*wanted) ? cudaGraphExecUpdateErrorTopologyChanged
           : std::equal(old.nodes.begin(), old.nodes.end(), wanted->nodes.begin(), haveOneType) ? cudaGraphExecUpdateSuccess
                                                                                                : cudaGraphExecUpdateErrorNodeTypeChanged;
  if (result != cudaGraphExecUpdateSuccess) throw Refusal{cudaErrorGraphExecUpdateFailure, {}, nullptr};
  for (size_t index = 0; index < old.nodes.size(); index++) replaceContent(*old.nodes[index], *wanted->nodes[index]);
}

#if CUDART_VERSION >= 12000
API cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long) { return serve(THIS_CALL, [&] { instantiate(result, graph); }); }

API cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph, cudaGraphInstantiateParams* given) {
  return serve(THIS_CALL, [&] {
    needed(given).result_out = cudaGraphInstantiateError;
    instantiate(result, graph);
    given->result_out = cudaGraphInstantiateSuccess;
  });
}

API cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return serve(THIS_CALL, [&] { needed(info) = {}, update(executable, graph, info->result); });
}
#else
API cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
  return serve(THIS_CALL, [&] { instantiate(result, graph); });
}

API cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t* node, cudaGraphExecUpdateResult* result) {
  return serve(THIS_CALL, [&] { give(node, nullptr), update(executable, graph, needed(result)); });
}
#endif

API cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long) {
  return serve(THIS_CALL, [&] { instantiate(result, graph); });
}

API cudaGraphExecDestroy(cudaGraphExec_t executable) { return serve(THIS_CALL, [&] { executables.remove(executable); }); }
API cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) { return serve(THIS_CALL, [&] { executables[executable], streamOf(stream); }); }

API cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t streamHandle) {
  return serve(THIS_CALL, [&] {
    Executable& executable = executables[handle];
    Stream& stream = streamOf(streamHandle);
    if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
    giveTo(stream, [&](Lane& lane) {
      lane.clock.join(executable.lastLaunch);
      executable.branches.rewind();
      submitGraph(lane, *executable.graph, executable.branches);
      executable.lastLaunch = lane.clock;
    });
  });
}

#define NODE_IN_EXECUTABLE cudaGraphExec_t executable, cudaGraphNode_t node
#define UPDATE_NODE(content) serve(THIS_CALL, [&] { replaceContent(nodeIn(executable, node), content); })

API cudaGraphExecKernelNodeSetParams(NODE_IN_EXECUTABLE, const cudaKernelNodeParams* launch) { return UPDATE_NODE(nodeOf(needed(launch))); }
API cudaGraphExecMemcpyNodeSetParams(NODE_IN_EXECUTABLE, const cudaMemcpy3DParms* copy) { return UPDATE_NODE(nodeOf(needed(copy))); }
API cudaGraphExecMemsetNodeSetParams(NODE_IN_EXECUTABLE, const cudaMemsetParams* fill) { return UPDATE_NODE(nodeOf(needed(fill))); }
API cudaGraphExecHostNodeSetParams(NODE_IN_EXECUTABLE, const cudaHostNodeParams* call) { return UPDATE_NODE(nodeOf(needed(call))); }
API cudaGraphExecChildGraphNodeSetParams(NODE_IN_EXECUTABLE, cudaGraph_t child) { return UPDATE_NODE(childNode(snapshot(graphs[child]))); }

API cudaGraphExecMemcpyNodeSetParams1D(NODE_IN_EXECUTABLE, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return UPDATE_NODE(nodeOf(Copy{linear(to), linear(from), {bytes}, kind}));
}

API cudaGraphNodeSetEnabled(NODE_IN_EXECUTABLE, unsigned isEnabled) {
  return serve(THIS_CALL, [&] { nodeIn(executable, node).isEnabled = isEnabled != 0; });
}

API cudaGraphNodeGetEnabled(NODE_IN_EXECUTABLE, unsigned* isEnabled) {
  return serve(THIS_CALL, [&] { needed(isEnabled) = nodeIn(executable, node).isEnabled; });
}

}  // namespace warpwise::host
