// A container's transactions are dealt into folds. Theta for one of them is inferred from the other
// folds, and then takes in the rest of its own fold by a single E-step. So it owes nothing to the
// transaction itself, not even through the posteriors of the others.

#include "model/edge_scoring.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/memory.h"
#include "model/checks.h"
#include "model/inference_with_past.h"
#include "transartm/streams.h"

namespace transartm {
namespace {

constexpr size_t kFolds = 4;
constexpr size_t kTaskContainers = 8;
// No topic is ruled out altogether.
constexpr double kLeastTheta = 1e-9;

std::shared_ptr<const Batch> WithoutFold(const Batch& batch, size_t fold) {
  auto rest = std::make_shared<Batch>(batch);
  for (size_t d = 0; d < batch.num_containers(); ++d) {
    for (size_t x = batch.container_offsets[d] + fold; x < batch.container_offsets[d + 1];
         x += kFolds) {
      rest->weights[x] = 0;
    }
  }
  return rest;
}

// Sets `posterior` to norm(theta * values), and returns the sum that it divided by.
double Posterior(const std::vector<double>& theta, const std::vector<double>& values,
                 std::vector<double>& posterior) {
  posterior.resize(theta.size());
  for (size_t t = 0; t < theta.size(); ++t) posterior[t] = theta[t] * values[t];
  const double total = std::reduce(posterior.begin(), posterior.end());
  const double scale = 1 / total;
  for (double& share : posterior) share *= scale;
  return total;
}

// Scores one fold of one container at a time.
class FoldScorer {
 public:
  FoldScorer(const EdgeLikelihood& likelihood, const VertexMap& vertices, ProcessorPool& pool,
             Surprises& out)
      : likelihood_(likelihood), vertices_(vertices), pool_(pool), out_(out) {}

  // The fold is every kFolds-th edge of [first, last). `theta` comes from the others, and stands
  // for `mass` counts. The batch's results start at `offset`.
  void Score(const Batch& batch, size_t first, size_t last, std::span<const float> theta,
             double mass, size_t offset) {
    start_.resize(theta.size());
    counts_.resize(theta.size());
    for (size_t t = 0; t < theta.size(); ++t) {
      start_[t] = theta[t] + kLeastTheta;
      counts_[t] = mass * theta[t];
    }
    for (size_t x = first; x < last; x += kFolds) {
      const double weight = Explain(batch, x);
      for (size_t t = 0; t < theta.size(); ++t) counts_[t] += weight * posterior_[t];
    }
    for (size_t x = first; x < last; x += kFolds) {
      SetThetaWithout(Explain(batch, x));
      double probability = Posterior(theta_, product_.values, posterior_);
      if (likelihood_.leaves_out()) {
        likelihood_.Compute(batch.edge(x), batch.weights[x], posterior_, product_);
        probability = Posterior(theta_, product_.values, posterior_);
      }
      out_.surprise[offset + x] = std::max(-std::log(probability) - product_.log_scale, 0.0);
      out_.rarity[offset + x] = -product_.log_independent;
      out_.num_unknown[offset + x] = product_.num_unknown;
    }
  }

 private:
  // Sets the product and the posterior under the other folds' theta. Returns the training weight.
  double Explain(const Batch& batch, size_t x) {
    if (++explained_ % 1024 == 0) pool_.CheckStop();
    likelihood_.Compute(batch.edge(x), batch.weights[x], {}, product_);
    Posterior(start_, product_.values, posterior_);
    float weight = 0;
    return vertices_.Weigh(batch, x, 1, &weight);
  }

  void SetThetaWithout(double weight) {
    theta_.resize(counts_.size());
    for (size_t t = 0; t < theta_.size(); ++t) {
      theta_[t] = std::max(counts_[t] - weight * posterior_[t], 0.0);
    }
    const double total = std::reduce(theta_.begin(), theta_.end());
    // With nothing else in the container, what is left is rounding.
    const bool is_alone = total <= 1e-12 * weight;
    const double scale = is_alone ? 0 : 1 / total;
    const double least = is_alone ? 1 / static_cast<double>(theta_.size()) : kLeastTheta;
    for (double& share : theta_) share = share * scale + least;
  }

  const EdgeLikelihood& likelihood_;
  const VertexMap& vertices_;
  ProcessorPool& pool_;
  Surprises& out_;
  EdgeLikelihood::Product product_;
  std::vector<double> start_, counts_, theta_, posterior_;
  size_t explained_ = 0;
};

void DescribeEdges(const Batch& batch, const Vocabulary& vocabulary, Surprises& out) {
  std::vector<uint32_t> types;  // by block
  for (const Block& block : vocabulary.blocks()) {
    types.push_back(static_cast<uint32_t>(std::ranges::find(out.type_names, block.type) -
                                          out.type_names.begin()));
  }
  for (size_t x = 0; x < batch.num_edges(); ++x) {
    out.num_vertices.push_back(static_cast<uint32_t>(batch.edge(x).size()));
    out.types.push_back(types[vocabulary.block_of(batch.edge(x)[0])]);
  }
}

}  // namespace

Surprises ScoreEdges(const MasterModel& model, const Collection& data, PhiAdjustment adjustment,
                     const ThetaTracker* past, ProcessorPool& pool, const Monitor& monitor) {
  const std::shared_ptr<const ModelState> state = model.state();
  ModelOptions options = *model.options();
  // They would pass a transaction's topics on to its neighbours.
  std::erase_if(options.regularizers, [](const auto& regularizer) {
    return dynamic_cast<const EdgeRegularizer*>(regularizer.get()) != nullptr;
  });
  InferenceWithPast inference(options, state, data, pool);
  if (data.num_edges() > 0 && !inference.vertices().any_known()) {
    monitor.Warn("everything is unknown: " + NothingKnown(*state->layout, data));
  }
  const EdgeLikelihood likelihood(*state, data, inference.vertices(), adjustment);
  const double prior = std::accumulate(state->theta_prior.begin(), state->theta_prior.end(), 0.0);

  const size_t edges = data.num_edges();
  RequireMemory(44.0 * static_cast<double>(edges),
                "the surprise of " + std::to_string(edges) + " transactions");
  Surprises out{.surprise = std::vector<double>(edges),
                .rarity = std::vector<double>(edges),
                .num_unknown = std::vector<uint32_t>(edges),
                .type_names = data.vocabulary().Types(),
                .in_training = likelihood.leaves_out()};
  std::vector<FoldScorer> scorers(pool.size(), {likelihood, inference.vertices(), pool, out});
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = data.LoadBatch(index);
    const size_t offset = out.types.size(), containers = batch->num_containers();
    DescribeEdges(*batch, data.vocabulary(), out);
    const Matrix earlier =
        past ? past->Counts(*state, batch->container_ids) : Matrix(containers, state->num_topics());
    for (size_t fold = 0; fold < kFolds; ++fold) {
      const InferenceWithPast::Result rest =
          inference.Run(index, WithoutFold(*batch, fold), earlier);
      pool.Run((containers + kTaskContainers - 1) / kTaskContainers, [&](size_t task,
                                                                         size_t worker) {
        const size_t end = std::min(containers, (task + 1) * kTaskContainers);
        for (size_t d = task * kTaskContainers; d < end; ++d) {
          const double mass = std::accumulate(rest.counts[d].begin(), rest.counts[d].end(), prior);
          scorers[worker].Score(*batch, batch->container_offsets[d] + fold,
                                batch->container_offsets[d + 1], rest.theta[d], mass, offset);
        }
      });
    }
    monitor.Report({"batches", index + 1, data.num_batches()});
  }
  return out;
}

}  // namespace transartm
