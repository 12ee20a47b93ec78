#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "transartm/model_state.h"

namespace transartm {

// Sums over transactions, weighted by n_dx alone.
struct Likelihood {
  // Of the wholly known transactions. An impossible one counts as kSmallestProbability per vertex.
  double log_likelihood = 0;
  double known_weight = 0;
  double zero_weight = 0;  // the impossible part of known_weight
  double unknown_weight = 0;
  // The number of vertices beyond the first of each transaction.
  uint64_t further_vertices = 0;

  Likelihood& operator+=(const Likelihood& other);

  // The mean of -ln p; 0 where nothing is known.
  double LogPerplexity() const;
  // 1 where nothing is known, and at most the largest double.
  double Perplexity() const;
  double UnknownShare() const;
  double ZeroShare() const;
};

// What an E-step saw of the data.
struct Evaluation {
  static constexpr size_t kNamedContainers = 10;

  // The collection's blocks. A transaction counts under the block of its first vertex. Types and
  // modalities of weight 0 are not part of the model and count nowhere.
  std::vector<Block> blocks;
  std::vector<Likelihood> likelihoods;

  uint64_t num_containers = 0;
  // With no known vertex. Their theta is uniform.
  uint64_t num_unknown_containers = 0;
  // With a theta of zeros, and the ids of the first few.
  uint64_t num_emptied_containers = 0;
  std::vector<std::string> emptied_ids;

  // By topic, over the containers.
  std::vector<double> theta_sums;
  std::vector<double> theta_zeros;

  // Adds the evaluation of other batches of the same collection.
  Evaluation& operator+=(const Evaluation& other);
  // The sum over the scope's types and modalities.
  Likelihood Total(const Scope& scope = {}) const;
};

}  // namespace transartm
