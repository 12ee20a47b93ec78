#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "transartm/string_table.h"
#include "transartm/vocabulary.h"

namespace transartm {

// Whole containers with their transactions (the edges of the hypergraph), in flat arrays.
// Vertex ids refer to the vocabulary of the collection that holds the batch.
struct Batch {
  StringTable container_ids;
  // Container d holds the edges [container_offsets[d], container_offsets[d + 1]).
  std::vector<uint32_t> container_offsets{0};
  // n_dx of each edge.
  std::vector<float> weights;
  // Edge x holds vertices[edge_offsets[x] .. edge_offsets[x + 1]), at least one, all of one type.
  // Empty when every edge has one vertex.
  std::vector<uint32_t> edge_offsets;
  std::vector<VertexId> vertices;

  size_t num_containers() const { return container_ids.size(); }
  size_t num_edges() const { return weights.size(); }

  // Where edge x starts in `vertices`. x may be num_edges().
  size_t first_entry(size_t x) const { return edge_offsets.empty() ? x : edge_offsets[x]; }
  std::span<const VertexId> edge(size_t x) const {
    if (edge_offsets.empty()) return {vertices.data() + x, 1};
    return {vertices.data() + edge_offsets[x], vertices.data() + edge_offsets[x + 1]};
  }

  // Throws InvalidArgument unless the offsets, ids, types and weights all make sense.
  void Validate(const Vocabulary& vocabulary) const;

  bool operator==(const Batch&) const = default;
};

}  // namespace transartm
