#pragma once

#include <limits>
#include <span>
#include <vector>

#include "data/for_each_container.h"
#include "transartm/collection_tools.h"

namespace transartm {

// Builds a collection from the edges of others. A vertex is numbered when it is first copied.
class CollectionCopier {
 public:
  CollectionCopier(Destination destination, bool ordered)
      : builder_({.batch_edges = destination.batch_edges, .keep_order = ordered},
                 std::move(destination.sink)) {}

  // Names the vocabulary of the edges that follow. It must outlive them.
  void ReadFrom(const Vocabulary& source) {
    source_ = &source;
    numbers_.assign(source.size(), kNotCopied);
  }

  void LeaveOut(VertexId vertex) { numbers_[vertex] = kLeftOut; }

  VertexId Number(VertexId vertex) {
    if (numbers_[vertex] == kNotCopied) {
      Vocabulary& target = builder_.vocabulary();
      const BlockId block = target.AddBlock(source_->blocks()[source_->block_of(vertex)]);
      numbers_[vertex] = target.Add(block, source_->name(vertex));
    }
    return numbers_[vertex];
  }

  void BeginContainer(std::string_view id) { builder_.BeginContainer(id); }

  void AddEdge(std::span<const VertexId> vertices, double weight) {
    if (weight == 0) return;
    edge_.clear();
    for (const VertexId vertex : vertices) {
      if (numbers_[vertex] != kLeftOut) edge_.push_back(Number(vertex));
    }
    if (!edge_.empty()) builder_.AddEdge(edge_, weight);
  }

  void AddContainer(const ContainerView& container) {
    BeginContainer(container.id);
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      AddEdge(container.batch.edge(x), container.batch.weights[x]);
    }
  }

  Collection Finish(Metadata metadata) {
    builder_.metadata() = std::move(metadata);
    return builder_.Finish();
  }

 private:
  static constexpr VertexId kNotCopied = std::numeric_limits<VertexId>::max();
  static constexpr VertexId kLeftOut = kNotCopied - 1;

  CollectionBuilder builder_;
  const Vocabulary* source_ = nullptr;
  std::vector<VertexId> numbers_;  // by vertex of the source
  std::vector<VertexId> edge_;
};

}  // namespace transartm
