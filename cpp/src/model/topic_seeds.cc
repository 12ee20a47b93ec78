#include "model/topic_seeds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fit/folds.h"
#include "model/edge_scoring.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr size_t kSampleEdges = 100'000;
// Each topic is the best of this many, grown from single containers.
constexpr size_t kCandidates = 12;
constexpr size_t kSweeps = 6;
// The first container keeps its counts for this many, until others have joined it.
constexpr size_t kAnchoredSweeps = 2;
constexpr size_t kShareSteps = 4;
// A growing topic is smoothed with this many observations of the data as a whole.
constexpr double kSmoothing = 20;
// What a container must gain in log-likelihood to join. Without a price all would join a little,
// and the topic would be about nothing.
constexpr double kJoiningPrice = 4;
constexpr double kLargestLogRatio = 200;

struct Edge {
  std::span<const VertexId> vertices;
  double weight;  // 1 on average
  double log_p;   // under the topics so far
};

using Container = std::vector<Edge>;

// One more topic beside fixed ones: p(x|d) = (1 - share_d) p_old(x|d) + share_d prod_v phi_v.
class Candidate {
 public:
  Candidate(const std::vector<Container>& containers, const Vocabulary& vocabulary,
            const std::vector<double>& vertex_shares, size_t first)
      : containers_(&containers),
        vocabulary_(&vocabulary),
        vertex_shares_(&vertex_shares),
        first_(first),
        counts_(vocabulary.size()),
        totals_(vocabulary.blocks().size()),
        members_(containers.size()) {}

  void Grow(ProcessorPool& pool) {
    Anchor();
    for (size_t sweep = 0; sweep < kSweeps; ++sweep) {
      pool.CheckStop();
      for (size_t d = 0; d < members_.size(); ++d) {
        if (d == first_ && sweep < kAnchoredSweeps) continue;
        Count(d, -1);
        Refit(d);
        Count(d, 1);
      }
    }
    // With nothing like it, the first container makes a topic of its own.
    if (gain() == 0) Anchor();
  }

  double gain() const {
    double sum = 0;
    for (const Member& member : members_) sum += member.gain;
    return sum;
  }
  size_t first() const { return first_; }
  bool holds(size_t container) const { return !members_[container].posteriors.empty(); }
  const TopicSeed& counts() const { return counts_; }

  // Makes it one of the topics so far.
  void Join(std::vector<Container>& containers) const {
    for (size_t d = 0; d < containers.size(); ++d) {
      for (size_t x = 0; x < members_[d].log_gains.size(); ++x) {
        containers[d][x].log_p += members_[d].log_gains[x];
      }
    }
  }

 private:
  // By edge; empty for a container that has not joined.
  struct Member {
    std::vector<double> posteriors;
    std::vector<double> log_gains;
    double gain = 0;
  };

  void Anchor() {
    members_[first_].posteriors.assign((*containers_)[first_].size(), 1);
    Count(first_, 1);
  }

  void Count(size_t d, double sign) {
    for (size_t x = 0; x < members_[d].posteriors.size(); ++x) {
      const Edge& edge = (*containers_)[d][x];
      const double count = sign * edge.weight * members_[d].posteriors[x];
      for (const VertexId v : edge.vertices) {
        counts_[v] = std::max(counts_[v] + count, 0.0);
        totals_[vocabulary_->block_of(v)] += count;
      }
    }
  }

  void Refit(size_t d) {
    const Container& edges = (*containers_)[d];
    ratios_.clear();
    double weight = 0;
    for (const Edge& edge : edges) {
      double log_ratio = -edge.log_p;
      for (const VertexId v : edge.vertices) {
        log_ratio += std::log((counts_[v] + kSmoothing * (*vertex_shares_)[v]) /
                              (totals_[vocabulary_->block_of(v)] + kSmoothing));
      }
      ratios_.push_back(std::exp(std::min(log_ratio, kLargestLogRatio)));
      weight += edge.weight;
    }
    double share = 0.3;
    const auto mixed = [&](size_t x) { return 1 - share + share * ratios_[x]; };
    for (size_t step = 0; step < kShareSteps; ++step) {
      double count = 0;
      for (size_t x = 0; x < edges.size(); ++x) {
        count += edges[x].weight * share * ratios_[x] / mixed(x);
      }
      share = count / (weight + 1);
    }
    Member member{.gain = -kJoiningPrice};
    for (size_t x = 0; x < edges.size(); ++x) {
      member.posteriors.push_back(share * ratios_[x] / mixed(x));
      member.gain += edges[x].weight * member.log_gains.emplace_back(std::log(mixed(x)));
    }
    members_[d] = member.gain > 0 ? std::move(member) : Member();
  }

  const std::vector<Container>* containers_;
  const Vocabulary* vocabulary_;
  const std::vector<double>* vertex_shares_;
  size_t first_;
  TopicSeed counts_;
  std::vector<double> totals_;  // by block
  std::vector<Member> members_;
  std::vector<double> ratios_;
};

// The containers with anything to learn from. They point into the sample, which is in memory.
std::vector<Container> ContainersOf(const Collection& sample, const VertexMap& vertices,
                                    const Surprises& scored) {
  std::vector<Container> containers;
  double total = 0, count = 0;
  for (size_t index = 0, position = 0; index < sample.num_batches(); ++index) {
    const Batch& batch = *sample.LoadBatch(index);
    for (size_t d = 0; d < batch.num_containers(); ++d) {
      Container edges;
      for (size_t x = batch.container_offsets[d]; x < batch.container_offsets[d + 1]; ++x) {
        const std::span<const VertexId> edge = batch.edge(x);
        const double weight =
            batch.weights[x] * vertices.Factor(sample.vocabulary().block_of(edge[0]), edge.size());
        const double log_p = -scored.surprise[position++];
        if (weight == 0) continue;
        edges.push_back({edge, weight, log_p});
        total += weight;
        ++count;
      }
      if (!edges.empty()) containers.push_back(std::move(edges));
    }
  }
  for (Container& edges : containers) {
    for (Edge& edge : edges) edge.weight *= count / total;
  }
  return containers;
}

// Worst explained first: where the mere frequencies of the vertices in the other containers do
// better than the topics.
std::vector<size_t> WorstExplained(const std::vector<Container>& containers,
                                   const Collection& sample, const std::vector<double>& shares) {
  std::vector<double> scores;
  for (const Container& edges : containers) {
    double score = 0;
    for (const Edge& edge : edges) {
      double log_ratio = -edge.log_p;
      for (const VertexId v : edge.vertices) {
        const auto occurrences = static_cast<double>(sample.statistics().vertex_occurrences[v]);
        log_ratio += std::log(shares[v] * (occurrences - 1) / occurrences);
      }
      score += std::max(log_ratio, 0.0);
    }
    scores.push_back(score / std::sqrt(static_cast<double>(edges.size())));
  }
  std::vector<size_t> order(containers.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, std::greater(), [&](size_t d) { return scores[d]; });
  return order;
}

Collection SampleOf(const Collection& data) {
  BatchReader reader(data);
  std::vector<std::shared_ptr<const Batch>> batches;
  for (const BatchPart& part : Sample(data, kSampleEdges)) batches.push_back(reader.Read(part));
  return Collection::FromBatches(data.shared_vocabulary(), std::move(batches));
}

}  // namespace

std::vector<TopicSeed> FindTopicSeeds(const MasterModel& model, const Collection& data,
                                      const PartialFitOptions& options, ProcessorPool& pool) {
  const Collection sample = SampleOf(data);
  const VertexMap vertices(*model.state()->layout, *model.options(), sample);
  const auto explained = [&](PhiAdjustment adjustment) {
    return ContainersOf(sample, vertices,
                        ScoreEdges(model, sample, adjustment, options.past, pool, {}));
  };
  // The old topics will learn from the data too, so a new one must do better than that.
  std::vector<Container> containers = explained({.adapt = true});
  if (containers.size() < options.new_topics.size() && options.min_gain == 0) {
    throw InvalidArgument("new_topics: each needs a container to start from, but there are only " +
                          std::to_string(containers.size()));
  }
  const std::vector<double> shares = VertexShares(sample);
  double num_edges = 0;
  for (const Container& edges : containers) num_edges += static_cast<double>(edges.size());

  std::vector<TopicSeed> seeds;
  std::vector<size_t> order = WorstExplained(explained({}), sample, shares);
  while (seeds.size() < options.new_topics.size()) {
    std::optional<Candidate> best;
    std::vector<bool> tried(containers.size());
    size_t candidates = 0;
    for (const size_t first : order) {
      if (tried[first]) continue;
      Candidate candidate(containers, sample.vocabulary(), shares, first);
      candidate.Grow(pool);
      for (size_t d = 0; d < tried.size(); ++d) tried[d] = tried[d] || candidate.holds(d);
      if (!best || candidate.gain() > best->gain()) best = std::move(candidate);
      if (++candidates == kCandidates) break;
    }
    if (!best || best->gain() < options.min_gain * num_edges) break;
    std::erase(order, best->first());
    std::stable_partition(order.begin(), order.end(), [&](size_t d) { return !best->holds(d); });
    best->Join(containers);
    seeds.push_back(best->counts());
  }
  return seeds;
}

}  // namespace transartm
