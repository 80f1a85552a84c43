// Graphs: actions with the order between them, to be done any number of times.
#pragma once
#include <optional>

#include "queue.h"

namespace warpwise::host {

struct Event;
struct Graph;

struct Node {
  // Of a node in a clone or an executable graph, `original` is the one that it was copied from.
  cudaGraphNode_t handle = nullptr, original = nullptr;
  cudaGraph_t graph = nullptr;
  Action action;
  std::vector<cudaGraphNode_t> dependencies;
  std::shared_ptr<const Graph> child;
  std::shared_ptr<Event> event;
  // As it was given, for a kernel node.
  std::shared_ptr<cudaKernelNodeParams> launch;
  bool isEnabled = true;
};

struct Graph {
  std::vector<std::shared_ptr<Node>> nodes;
};

inline auto& graphs = forever<Handles<cudaGraph_t, Graph, cudaErrorInvalidValue>>();
inline auto& nodes = forever<Handles<cudaGraphNode_t, Node, cudaErrorInvalidValue>>();

inline Node nodeOf(Action action) {
  Node node;
  node.action = std::move(action);
  return node;
}

inline cudaGraphNode_t addNode(cudaGraph_t graph, std::vector<cudaGraphNode_t> dependencies, Node content) {
  for (const cudaGraphNode_t dependency : dependencies) require(nodes[dependency].graph == graph);
  const auto node = std::make_shared<Node>(std::move(content));
  graphs[graph].nodes.push_back(node);
  node->graph = graph;
  node->dependencies = std::move(dependencies);
  return node->handle = nodes.add(node);
}

inline void destroyGraph(cudaGraph_t graph) {
  for (const auto& node : graphs[graph].nodes) nodes.remove(node->handle);
  graphs.remove(graph);
}

// A copy that later changes do not reach, with each node after those that it depends on.
inline std::shared_ptr<Graph> snapshot(const Graph& graph) {
  std::unordered_map<cudaGraphNode_t, std::vector<const Node*>> dependents;
  std::unordered_map<const Node*, size_t> unmet;
  std::vector<const Node*> ready;
  for (const auto& node : graph.nodes) {
    for (const cudaGraphNode_t dependency : node->dependencies) dependents[dependency].push_back(node.get());
    if ((unmet[node.get()] = node->dependencies.size()) == 0) ready.push_back(node.get());
  }
  const auto copy = std::make_shared<Graph>();
  for (size_t next = 0; next < ready.size(); next++) {
    copy->nodes.push_back(std::make_shared<Node>(*ready[next]));
    copy->nodes.back()->original = ready[next]->handle;
    for (const Node* dependent : dependents[ready[next]->handle])
      if (--unmet[dependent] == 0) ready.push_back(dependent);
  }
  // Nodes in a cycle never become ready.
  require(ready.size() == graph.nodes.size());
  return copy;
}

// Gives the lanes for a graph's branches: the same in each launch, so that clocks do not grow with the launches.
class Branches {
 public:
  void rewind() { taken_ = 0; }

  u64 take() {
    if (taken_ == ids_.size()) ids_.push_back(nextSerial());
    return ids_[taken_++];
  }

 private:
  std::vector<u64> ids_;
  size_t taken_ = 0;
};

void submitNode(Lane& lane, const Node& node, Branches& branches);

// A node goes on in the lane of a dependency where that is still free, so a chain takes one lane.
inline void submitGraph(Lane& lane, const Graph& sorted, Branches& branches) {
  struct End {
    Lane lane;
    bool isContinued;
  };
  std::unordered_map<cudaGraphNode_t, End> ends{{nullptr, {lane, false}}};
  const std::vector<cudaGraphNode_t> start{nullptr};
  for (const auto& node : sorted.nodes) {
    Lane own{0, {}};
    for (const cudaGraphNode_t dependency : node->dependencies.empty() ? start : node->dependencies) {
      End& end = ends.at(dependency);
      own.clock.join(end.lane.clock);
      if (!own.id && !end.isContinued) own.id = end.lane.id, end.isContinued = true;
    }
    if (!own.id) own.id = branches.take();
    if (node->isEnabled) submitNode(own, *node, branches);
    lane.clock.join(own.clock);
    ends.emplace(node->handle, End{std::move(own), false});
  }
}

}  // namespace warpwise::host
