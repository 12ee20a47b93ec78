#include "transartm/segments.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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
  // Null for a vertex that does not count.
  const float* Of(VertexId vertex) const {
    return rows_[vertex] == kSilent ? nullptr : values_.data(rows_[vertex]);
  }

 private:
  // Returns the model's vertex for each row of the values.
  std::vector<VertexId> Match(const Layout& layout, const Collection& data, const Scope& scope) {
    const std::vector<BlockId> in_scope = layout.Blocks(scope, "segment");
    std::vector<std::optional<BlockId>> blocks;
    for (const Block& block : data.vocabulary().blocks()) {
      const std::vector<BlockId> found = CounterpartsOf(block, *layout.vocabulary);
      const bool counts = found.size() == 1 && std::ranges::count(in_scope, found[0]) > 0 &&
                          (!layout.shared_phi || scope.Includes(block));
      blocks.push_back(counts ? std::optional(found[0]) : std::nullopt);
    }
    std::vector<VertexId> used;
    for (VertexId vertex = 0; vertex < rows_.size(); ++vertex) {
      const std::optional<BlockId> block = blocks[data.vocabulary().block_of(vertex)];
      if (!block || data.statistics().vertex_occurrences[vertex] == 0) continue;
      if (const auto row = layout.vocabulary->Find(*block, data.vocabulary().name(vertex))) {
        rows_[vertex] = static_cast<uint32_t>(used.size());
        used.push_back(*row);
      }
    }
    return used;
  }

  std::vector<uint32_t> rows_;  // by the collection's vertex id
  Matrix values_;
};

// The Viterbi algorithm for one container after another.
class BestPath {
 public:
  // `start` is 0 for the topics that a segment may have, and minus infinity for the others.
  BestPath(std::vector<double> start, double penalty)
      : start_(std::move(start)), penalty_(penalty) {}

  void Restart() {
    scores_ = start_;
    begins_.assign(start_.size(), 0);
    endings_.clear();
  }

  void BeginTransaction() {
    if (endings_.empty()) return;
    const double fresh = scores_[endings_.back().topic] - penalty_;
    for (size_t t = 0; t < scores_.size(); ++t) {
      if (fresh + start_[t] <= scores_[t]) continue;
      scores_[t] = fresh;
      begins_[t] = endings_.size();
    }
  }

  void Add(const float* evidence, double weight) {
    for (size_t t = 0; t < scores_.size(); ++t) scores_[t] += weight * evidence[t];
  }

  void EndTransaction() {
    const size_t topic = std::ranges::max_element(scores_) - scores_.begin();
    endings_.push_back({topic, begins_[topic]});
  }

  void AppendSegments(size_t container, std::vector<Segment>& segments) const {
    const size_t first = segments.size();
    for (size_t end = endings_.size(); end > 0; end = segments.back().begin) {
      segments.push_back({container, endings_[end - 1].begin, end, endings_[end - 1].topic});
    }
    std::reverse(segments.begin() + static_cast<ptrdiff_t>(first), segments.end());
  }

 private:
  // The last segment of the best path through a transaction.
  struct Ending {
    size_t topic;
    size_t begin;
  };

  const std::vector<double> start_;
  const double penalty_;
  // Of the best path whose last segment has each topic.
  std::vector<double> scores_;
  std::vector<size_t> begins_;
  std::vector<Ending> endings_;
};

std::vector<double> StartingScores(const ModelState& model, const Scope& scope) {
  const std::vector<float> mask = model.layout->TopicMask(scope, "segment");
  std::vector<double> scores = model.TopicSizes();
  for (size_t t = 0; t < scores.size(); ++t) {
    scores[t] = mask[t] * scores[t] > 0 ? 0 : -std::numeric_limits<double>::infinity();
  }
  if (std::ranges::count(scores, 0) == 0)
    throw InvalidArgument("segment: all of the topics are dead");
  return scores;
}

}  // namespace

std::vector<Segment> FindSegments(const MasterModel& model, const Collection& data,
                                  const SegmentOptions& options, const Monitor& monitor) {
  RequireRange("penalty", options.penalty, 1e-6, 1e15);
  RequireRange("purity", options.purity, 1e-6, 1 - 1e-6);
  const std::shared_ptr<const ModelState> state = model.state();
  if (!data.ordered()) throw InvalidArgument("segment needs a collection read with keep_order");
  StopCheck check_stop(monitor);
  const Evidence evidence(*state, data, options, check_stop);
  if (evidence.empty()) throw InvalidArgument("segment: no vertex of the data is in the model");
  const VertexMap factors(*state->layout, *model.options(), data);
  BestPath path(StartingScores(*state, options.scope), options.penalty);

  std::vector<Segment> segments;
  std::vector<std::string> unknown;
  BatchReader reader(data);
  for (size_t index = 0, position = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = reader.Read({index});
    for (size_t d = 0; d < batch->num_containers(); ++d, ++position) {
      path.Restart();
      bool any_known = false;
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        if (x % 256 == 0) check_stop();
        const std::span<const VertexId> edge = batch->edge(x);
        const double weight =
            batch->weights[x] * factors.Factor(data.vocabulary().block_of(edge[0]), edge.size());
        path.BeginTransaction();
        for (const VertexId vertex : edge) {
          const float* values = evidence.Of(vertex);
          if (!values || weight == 0) continue;
          path.Add(values, weight);
          any_known = true;
        }
        path.EndTransaction();
      }
      if (any_known) {
        path.AppendSegments(position, segments);
      } else {
        unknown.emplace_back(batch->container_ids[d]);
      }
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
