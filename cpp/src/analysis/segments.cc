#include "transartm/segments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/segment_search.h"
#include "base/settings.h"
#include "base/stop_check.h"
#include "data/batch_reader.h"
#include "em/vertex_map.h"
#include "interfaces/counterparts.h"

namespace transartm {
namespace {

constexpr uint32_t kSilent = UINT32_MAX;

// ln(purity * phi_vt / p(v) + 1 - purity) for the vertices that occur in a collection.
class Evidence {
 public:
  Evidence(const ModelState& model, const Collection& data, const SegmentOptions& options,
           StopCheck& check_stop)
      : rows_(data.vocabulary().size(), kSilent) {
    const Vocabulary& known = *model.layout->vocabulary;
    const std::vector<VertexId> used = Match(*model.layout, data, options.scope);
    values_ = Matrix(used.size(), model.num_topics());
    for (size_t i = 0; i < used.size(); ++i) {
      check_stop();
      const std::span<const float> phi = (*model.phi)[used[i]];
      const std::span<const float> mass = (*model.topic_mass)[known.block_of(used[i])];
      const double count = std::inner_product(phi.begin(), phi.end(), mass.begin(), 0.0);
      if (count == 0) continue;
      const double scale = options.purity * std::accumulate(mass.begin(), mass.end(), 0.0) / count;
      for (size_t t = 0; t < phi.size(); ++t) {
        values_[i][t] = static_cast<float>(std::log(scale * phi[t] + 1 - options.purity));
      }
    }
  }

  bool empty() const { return values_.empty(); }
  // Whether the vertices of this block of the collection count.
  bool Covers(BlockId block) const { return blocks_[block].has_value(); }
  // Null for a vertex that the model lacks.
  const float* Of(VertexId vertex) const {
    return rows_[vertex] == kSilent ? nullptr : values_.data(rows_[vertex]);
  }

 private:
  // Returns the model's vertex for each row of the values.
  std::vector<VertexId> Match(const Layout& layout, const Collection& data, const Scope& scope) {
    const std::vector<BlockId> in_scope = layout.Blocks(scope, "segment");
    for (const Block& block : data.vocabulary().blocks()) {
      const std::vector<BlockId> found = CounterpartsOf(block, *layout.vocabulary);
      const bool counts = found.size() == 1 && std::ranges::count(in_scope, found[0]) > 0 &&
                          (!layout.shared_phi || scope.Includes(block));
      blocks_.push_back(counts ? std::optional(found[0]) : std::nullopt);
    }
    std::vector<VertexId> used;
    for (VertexId vertex = 0; vertex < rows_.size(); ++vertex) {
      const std::optional<BlockId> block = blocks_[data.vocabulary().block_of(vertex)];
      if (!block || data.statistics().vertex_occurrences[vertex] == 0) continue;
      if (const auto row = layout.vocabulary->Find(*block, data.vocabulary().name(vertex))) {
        rows_[vertex] = static_cast<uint32_t>(used.size());
        used.push_back(*row);
      }
    }
    return used;
  }

  std::vector<std::optional<BlockId>> blocks_;  // the model's, by the collection's block id
  std::vector<uint32_t> rows_;                  // by the collection's vertex id
  Matrix values_;
};

std::vector<bool> AllowedTopics(const ModelState& model, const Scope& scope) {
  const std::vector<float> mask = model.layout->TopicMask(scope, "segment");
  const std::vector<double> sizes = model.TopicSizes();
  std::vector<bool> allowed;
  for (size_t t = 0; t < sizes.size(); ++t) allowed.push_back(mask[t] * sizes[t] > 0);
  if (std::count(allowed.begin(), allowed.end(), true) == 0) {
    throw InvalidArgument("segment: all of the topics are dead");
  }
  return allowed;
}

using Occurrences = std::vector<SegmentSearch::Occurrence>;

Occurrences OccurrencesIn(const Batch& batch, size_t container, const Vocabulary& vocabulary,
                          const VertexMap& factors, const Evidence& evidence) {
  Occurrences occurrences;
  const size_t first = batch.container_offsets[container];
  for (size_t x = first; x < batch.container_offsets[container + 1]; ++x) {
    const std::span<const VertexId> edge = batch.edge(x);
    const float weight =
        batch.weights[x] * factors.Factor(vocabulary.block_of(edge[0]), edge.size());
    for (const VertexId vertex : edge) {
      if (weight > 0 && evidence.Covers(vocabulary.block_of(vertex))) {
        occurrences.push_back({x - first, vertex, weight, evidence.Of(vertex)});
      }
    }
  }
  return occurrences;
}

}  // namespace

std::vector<Segment> FindSegments(const MasterModel& model, const Collection& data,
                                  const SegmentOptions& options, const Monitor& monitor) {
  if (options.penalty) RequireRange("penalty", *options.penalty, 0, 1e9);
  RequireRange("purity", options.purity, 1e-6, 1 - 1e-6);
  RequireRange("cohesion", options.cohesion, 0, 1e6);
  const std::shared_ptr<const ModelState> state = model.state();
  if (!data.ordered()) throw InvalidArgument("segment needs a collection read with keep_order");
  StopCheck check_stop(monitor);
  const Evidence evidence(*state, data, options, check_stop);
  if (evidence.empty()) throw InvalidArgument("segment: no vertex of the data is in the model");
  const VertexMap factors(*state->layout, *model.options(), data);
  SegmentSearch search(AllowedTopics(*state, options.scope), data.vocabulary().size(),
                       options.cohesion);

  std::vector<Segment> segments;
  std::vector<std::string> unknown;
  BatchReader reader(data);
  for (size_t index = 0, position = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = reader.Read({index});
    for (size_t d = 0; d < batch->num_containers(); ++d, ++position) {
      const Occurrences occurrences =
          OccurrencesIn(*batch, d, data.vocabulary(), factors, evidence);
      if (std::ranges::none_of(occurrences, [](const auto& each) { return each.evidence; })) {
        unknown.emplace_back(batch->container_ids[d]);
        continue;
      }
      search.Run(position, batch->container_offsets[d + 1] - batch->container_offsets[d],
                 occurrences,
                 options.penalty.value_or(2 * std::log(static_cast<double>(occurrences.size()))),
                 std::ref(check_stop), segments);
    }
    monitor.Report({"batches", index + 1, data.num_batches()});
  }
  if (!unknown.empty()) {
    monitor.Warn("containers with no vertex that the model knows have no segments: " +
                 QuoteList(unknown));
  }
  return segments;
}

}  // namespace transartm
