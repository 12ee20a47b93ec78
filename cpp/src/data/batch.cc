#include "transartm/batch.h"

#include <algorithm>
#include <functional>
#include <map>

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

// A streamed batch is validated on every pass, so this compares numbers instead of names.
void CheckTypes(const Batch& batch, const Vocabulary& vocabulary) {
  std::map<std::string_view, size_t> numbers;
  std::vector<size_t> type_of_block;
  for (const Block& block : vocabulary.blocks()) {
    type_of_block.push_back(numbers.emplace(block.type, numbers.size()).first->second);
  }
  if (numbers.size() == 1) return;
  for (size_t x = 0; x < batch.num_edges(); ++x) {
    const std::span<const VertexId> edge = batch.edge(x);
    const size_t type = type_of_block[vocabulary.block_of(edge[0])];
    for (const VertexId vertex : edge.subspan(1)) {
      if (type_of_block[vocabulary.block_of(vertex)] != type) CheckEdge(edge, vocabulary);
    }
  }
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
  uint32_t bad_weights = 0;
  for (const float weight : weights) bad_weights |= !IsValidWeight(weight);
  if (bad_weights != 0) {
    RefuseWeight(*std::find_if_not(weights.begin(), weights.end(), IsValidWeight));
  }
  if (vertices.empty()) return;
  VertexId largest = 0;
  for (const VertexId vertex : vertices) largest = std::max(largest, vertex);
  CheckEdge({&largest, 1}, vocabulary);
  if (!edge_offsets.empty()) CheckTypes(*this, vocabulary);
}

}  // namespace transartm
