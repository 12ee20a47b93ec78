#include "transartm/batch.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "data/edge_checks.h"
#include "transartm/error.h"

namespace transartm {
namespace {

// Whether no neighbours are out of order. Without an early exit the loop is vectorised.
template <typename InOrder>
bool AreOffsets(const std::vector<uint32_t>& offsets, size_t parts, size_t total,
                InOrder in_order) {
  if (offsets.size() != parts + 1 || offsets.front() != 0 || offsets.back() != total) return false;
  uint32_t disorder = 0;
  for (size_t i = 0; i < parts; ++i) disorder |= !in_order(offsets[i], offsets[i + 1]);
  return disorder == 0;
}

}  // namespace

void RefuseWeight(double weight) {
  throw InvalidArgument("a weight must be a number from 0 to " + FormatNumber(kMaxEdgeWeight) +
                        ", not " + FormatNumber(weight));
}

void CheckEdge(std::span<const VertexId> vertices, const Vocabulary& vocabulary) {
  if (vertices.empty()) throw InvalidArgument("a transaction has no vertex");
  for (const VertexId vertex : vertices) {
    if (vertex >= vocabulary.size()) {
      throw InvalidArgument("vertex id " + std::to_string(vertex) + " is outside a vocabulary of " +
                            std::to_string(vocabulary.size()));
    }
  }
  const std::string& type = vocabulary.blocks()[vocabulary.block_of(vertices[0])].type;
  for (const VertexId vertex : vertices.subspan(1)) {
    const std::string& other = vocabulary.blocks()[vocabulary.block_of(vertex)].type;
    if (other != type) {
      throw InvalidArgument("a transaction mixes the types " + Quote(type) + " and " +
                            Quote(other));
    }
  }
}

void Batch::Validate(const Vocabulary& vocabulary) const {
  if (vertices.size() > kMaxBatchEntries) {
    throw InvalidArgument("a batch holds more than " + std::to_string(kMaxBatchEntries) +
                          " vertex occurrences");
  }
  if (!AreOffsets(container_offsets, num_containers(), num_edges(), std::less_equal())) {
    throw InvalidArgument("container_offsets do not divide the edges among the containers");
  }
  if (edge_offsets.empty() ? vertices.size() != num_edges()
                           : !AreOffsets(edge_offsets, num_edges(), vertices.size(), std::less())) {
    throw InvalidArgument("edge_offsets do not divide the vertices among the edges");
  }
  for (size_t d = 0; d < num_containers(); ++d) {
    if (!IsUtf8(container_ids[d])) {
      throw InvalidArgument("the container id " + Quote(container_ids[d]) + " is not UTF-8");
    }
  }
  for (const float weight : weights) {
    if (!IsValidWeight(weight)) RefuseWeight(weight);
  }
  if (vertices.empty()) return;
  VertexId largest = 0;
  for (const VertexId vertex : vertices) largest = std::max(largest, vertex);
  CheckEdge({&largest, 1}, vocabulary);
  if (!edge_offsets.empty() && vocabulary.Types().size() > 1) {
    for (size_t x = 0; x < num_edges(); ++x) CheckEdge(edge(x), vocabulary);
  }
}

}  // namespace transartm
