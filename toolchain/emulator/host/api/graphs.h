// A graph as a whole: making, copying and taking apart, and its edges.
#pragma once
#include "capture.h"

namespace warpwise::host {

// With no array, the caller asks only how many there are.
inline void giveList(const std::vector<cudaGraphNode_t>& list, cudaGraphNode_t* result, size_t* count) {
  const size_t room = needed(count);
  for (size_t index = 0; result && index < room; index++) result[index] = index < list.size() ? list[index] : nullptr;
  *count = result ? std::min(room, list.size()) : list.size();
}

inline std::vector<cudaGraphNode_t> nodesWhere(cudaGraph_t graph, const std::function<bool(const Node&)>& isWanted) {
  std::vector<cudaGraphNode_t> found;
  for (const auto& node : graphs[graph].nodes)
    if (isWanted(*node)) found.push_back(node->handle);
  return found;
}

inline bool dependsOn(const Node& node, cudaGraphNode_t other) { return std::count(node.dependencies.begin(), node.dependencies.end(), other) > 0; }

inline void removeEdge(Node& to, cudaGraphNode_t from) {
  to.dependencies.erase(std::remove(to.dependencies.begin(), to.dependencies.end(), from), to.dependencies.end());
}

API cudaGraphCreate(cudaGraph_t* graph, unsigned flags) { return serve(THIS_CALL, [&] { require(graph && flags == 0), *graph = graphs.add(); }); }
API cudaGraphDestroy(cudaGraph_t graph) { return serve(THIS_CALL, [&] { destroyGraph(graph); }); }

API cudaGraphClone(cudaGraph_t* result, cudaGraph_t graph) {
  return serve(THIS_CALL, [&] {
    const std::vector<std::shared_ptr<Node>> originals = graphs[graph].nodes;
    const cudaGraph_t clone = needed(result) = graphs.add();
    std::unordered_map<cudaGraphNode_t, cudaGraphNode_t> copies;
    for (const auto& node : originals) nodes[copies[node->handle] = addNode(clone, {}, *node)].original = node->handle;
    for (const auto& node : originals)
      for (const cudaGraphNode_t dependency : node->dependencies) nodes[copies[node->handle]].dependencies.push_back(copies[dependency]);
  });
}

API cudaGraphNodeFindInClone(cudaGraphNode_t* result, cudaGraphNode_t original, cudaGraph_t clone) {
  return serve(THIS_CALL, [&] {
    const auto found = nodesWhere(clone, [&](const Node& node) { return node.original == original; });
    require(!found.empty()), needed(result) = found.front();
  });
}

API cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return serve(THIS_CALL, [&] {
    auto& all = graphs[nodes[handle].graph].nodes;
    all.erase(std::find(all.begin(), all.end(), nodes.shared(handle)));
    for (const auto& node : all) removeEdge(*node, handle);
    nodes.remove(handle);
  });
}

API cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* result, size_t* count) {
  return serve(THIS_CALL, [&] { giveList(nodesWhere(graph, [](const Node&) { return true; }), result, count); });
}

API cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* result, size_t* count) {
  return serve(THIS_CALL, [&] { giveList(nodesWhere(graph, [](const Node& node) { return node.dependencies.empty(); }), result, count); });
}

// Every edge here is a plain one, whose data is all zeros.
#if CUDART_VERSION >= 13000
#define CLEAR_EDGE_DATA() std::fill_n(data, data ? *count : 0, cudaGraphEdgeData{})
#else
#define CLEAR_EDGE_DATA()
#endif

API cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* result, EDGE_DATA(cudaGraphEdgeData* data) size_t* count) {
  return serve(THIS_CALL, [&] {
    giveList(nodes[node].dependencies, result, count);
    CLEAR_EDGE_DATA();
  });
}

API cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* result, EDGE_DATA(cudaGraphEdgeData* data) size_t* count) {
  return serve(THIS_CALL, [&] {
    giveList(nodesWhere(nodes[node].graph, [&](const Node& each) { return dependsOn(each, node); }), result, count);
    CLEAR_EDGE_DATA();
  });
}

API cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, EDGE_DATA(cudaGraphEdgeData* data) size_t* count) {
  return serve(THIS_CALL, [&] {
    std::vector<cudaGraphNode_t> starts, ends;
    for (const auto& node : graphs[graph].nodes)
      for (const cudaGraphNode_t dependency : node->dependencies) starts.push_back(dependency), ends.push_back(node->handle);
    size_t room = needed(count);
    giveList(starts, from, &room), giveList(ends, to, count);
    CLEAR_EDGE_DATA();
  });
}

API cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, EDGE_DATA(const cudaGraphEdgeData*) size_t count) {
  return serve(THIS_CALL, [&] {
    require(count == 0 || (from && to));
    for (size_t edge = 0; edge < count; edge++) {
      Node& node = nodes[to[edge]];
      require(node.graph == graph && nodes[from[edge]].graph == graph && !dependsOn(node, from[edge]));
      node.dependencies.push_back(from[edge]);
    }
  });
}

API cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, EDGE_DATA(const cudaGraphEdgeData*) size_t count) {
  return serve(THIS_CALL, [&] {
    require(count == 0 || (from && to));
    for (size_t edge = 0; edge < count; edge++) {
      Node& node = nodes[to[edge]];
      require(node.graph == graph && dependsOn(node, from[edge])), removeEdge(node, from[edge]);
    }
  });
}

}  // namespace warpwise::host
