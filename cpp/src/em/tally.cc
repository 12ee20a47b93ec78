#include "em/tally.h"

#include <algorithm>
#include <cmath>

#include "simd/kernels.h"

namespace transartm {
namespace {

// For edges [first, last) of one container that all count under one block, are wholly known and
// possible. Otherwise it adds nothing and returns false.
bool TallyPlain(const Window& window, size_t first, size_t last, const Vocabulary& vocabulary,
                const VertexMap& vertices, Evaluation& evaluation) {
  const Batch& batch = *window.batch;
  const BlockId block = vocabulary.block_of(batch.edge(first)[0]);
  if (vertices.Factor(block, 1) == 0) return false;
  if (!vertices.all_known() || vocabulary.blocks().size() > 1) {
    for (size_t x = first; x < last; ++x) {
      const std::span<const VertexId> edge = batch.edge(x);
      if (vocabulary.block_of(edge[0]) != block) return false;
      if (!vertices.all_known() && vertices.CountUnknown(edge) > 0) return false;
    }
  }
  const float* log_p = &window.log_p[first - window.first_edge()];
  const float* weights = &(*window.scored_weights)[first];
  Likelihood sum{.further_vertices =
                     batch.first_entry(last) - batch.first_entry(first) - (last - first)};
  uint32_t impossible = 0;
  for (size_t i = 0; i < last - first; ++i) {
    impossible |= log_p[i] == simd::kImpossible;
    sum.log_likelihood += weights[i] * log_p[i];
    sum.known_weight += weights[i];
  }
  if (impossible) return false;
  evaluation.likelihoods[block] += sum;
  return true;
}

void TallyEdges(const Window& window, size_t first, size_t last, const Vocabulary& vocabulary,
                const VertexMap& vertices, Evaluation& evaluation) {
  for (size_t x = first; x < last; ++x) {
    const std::span<const VertexId> edge = window.batch->edge(x);
    const BlockId block = vocabulary.block_of(edge[0]);
    if (vertices.Factor(block, edge.size()) == 0) continue;
    Likelihood& likelihood = evaluation.likelihoods[block];
    likelihood.further_vertices += edge.size() - 1;
    const double weight = (*window.scored_weights)[x];
    if (!vertices.all_known() && vertices.CountUnknown(edge) > 0) {
      likelihood.unknown_weight += weight;
      continue;
    }
    double log_p = window.log_p[x - window.first_edge()];
    if (log_p == simd::kImpossible) {
      log_p = static_cast<double>(edge.size()) * std::log(double{kSmallestProbability});
      likelihood.zero_weight += weight;
    }
    likelihood.log_likelihood += weight * log_p;
    likelihood.known_weight += weight;
  }
}

void TallyTheta(const Window& window, size_t container, Evaluation& evaluation) {
  const std::span<const float> theta = window.theta[container - window.first];
  double* sums = evaluation.theta_sums.data();
  double* zeros = evaluation.theta_zeros.data();
  for (size_t t = 0; t < theta.size(); ++t) sums[t] += theta[t];
  for (size_t t = 0; t < theta.size(); ++t) zeros[t] += static_cast<int32_t>(theta[t] == 0);
  ++evaluation.num_containers;
  evaluation.num_unknown_containers += !window.known[container - window.first];
  if (std::all_of(theta.begin(), theta.end(), [](float share) { return share == 0; }) &&
      evaluation.num_emptied_containers++ < Evaluation::kNamedContainers) {
    evaluation.emptied_ids.emplace_back(window.batch->container_ids[container]);
  }
}

}  // namespace

Evaluation EmptyEvaluation(const Vocabulary& vocabulary, size_t topics) {
  return {.blocks = vocabulary.blocks(),
          .likelihoods = std::vector<Likelihood>(vocabulary.blocks().size()),
          .theta_sums = std::vector<double>(topics),
          .theta_zeros = std::vector<double>(topics)};
}

void Tally(const Window& window, const Vocabulary& vocabulary, const VertexMap& vertices,
           Evaluation& evaluation) {
  for (size_t d = window.first; d < window.last; ++d) {
    TallyTheta(window, d, evaluation);
    const size_t first = window.batch->container_offsets[d];
    const size_t last = window.batch->container_offsets[d + 1];
    if (first < last && !TallyPlain(window, first, last, vocabulary, vertices, evaluation)) {
      TallyEdges(window, first, last, vocabulary, vertices, evaluation);
    }
  }
}

}  // namespace transartm
