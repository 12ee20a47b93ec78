#pragma once

#include <optional>
#include <string_view>

#include "transartm/collection.h"
#include "transartm/monitor.h"

namespace transartm::recommend {

// Every transaction that a recommender was given, by container and in order of arrival.
struct Ledger {
  // Only those that occur. Adding transactions changes no id.
  Vocabulary vertices;
  Vocabulary containers;  // in one block
  // Its `container_ids` are empty, and its `edge_offsets` never are.
  Batch edges{.edge_offsets = {0}};
  Metadata metadata;
  bool ordered = false;

  size_t size() const { return containers.size(); }
  std::optional<uint32_t> Find(std::string_view container) const {
    return containers.Find(0, container);
  }
};

// Puts each container's new transactions after its old ones.
Ledger Appended(const Ledger& old, const Collection& data, const Monitor& monitor);

// Adds an edge to a batch that has `edge_offsets`.
void AppendEdge(std::span<const VertexId> vertices, float weight, Batch& batch);

}  // namespace transartm::recommend
