#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "data/for_each_container.h"
#include "transartm/survey.h"

namespace transartm {
namespace {

// Work is counted in vertices times topics. A container costs as much as this many vertices.
constexpr double kContainerCost = 12;
constexpr double kMostWork = 1e9;
constexpr double kMostVertices = 8e6;
constexpr double kFewestContainers = 20;

void Append(const ContainerView& container, bool has_offsets, Batch& batch) {
  batch.container_ids.push_back(container.id);
  for (size_t x = container.first_edge; x < container.last_edge; ++x) {
    const std::span<const VertexId> edge = container.batch.edge(x);
    batch.vertices.insert(batch.vertices.end(), edge.begin(), edge.end());
    batch.weights.push_back(container.batch.weights[x]);
    if (has_offsets) batch.edge_offsets.push_back(static_cast<uint32_t>(batch.vertices.size()));
  }
  batch.container_offsets.push_back(static_cast<uint32_t>(batch.num_edges()));
}

}  // namespace

Collection SampleContainers(const Collection& data, size_t num_topics, const Monitor& monitor) {
  const std::vector<uint64_t>& occurrences = data.statistics().vertex_occurrences;
  const uint64_t vertices = std::accumulate(occurrences.begin(), occurrences.end(), uint64_t{0});
  const auto containers = static_cast<double>(data.num_containers());
  const double cost = static_cast<double>(vertices) + kContainerCost * containers;
  const double allowed = std::min(kMostVertices, kMostWork / static_cast<double>(num_topics));
  if (cost <= allowed || containers <= kFewestContainers) return data;
  const double share = std::max(allowed / cost, kFewestContainers / containers);

  const bool has_offsets = vertices > data.num_edges();
  auto batch = std::make_shared<Batch>();
  if (has_offsets) batch->edge_offsets.push_back(0);
  ForEachContainer(data, monitor, [&](const ContainerView& container) {
    if (UnitFloat(Combine(0, container.position)) < share) Append(container, has_offsets, *batch);
  });
  return Collection::FromBatches(data.shared_vocabulary(), {std::move(batch)}, data.metadata(),
                                 data.ordered());
}

}  // namespace transartm
