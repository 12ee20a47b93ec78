#include "transartm/evaluation.h"
#include "base/sums.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace transartm {

Likelihood& Likelihood::operator+=(const Likelihood& other) {
  log_likelihood += other.log_likelihood;
  known_weight += other.known_weight;
  zero_weight += other.zero_weight;
  unknown_weight += other.unknown_weight;
  further_vertices += other.further_vertices;
  return *this;
}

double Likelihood::LogPerplexity() const { return -Share(log_likelihood, known_weight); }

double Likelihood::Perplexity() const {
  return std::min(std::exp(LogPerplexity()), std::numeric_limits<double>::max());
}

double Likelihood::UnknownShare() const {
  return Share(unknown_weight, known_weight + unknown_weight);
}

double Likelihood::ZeroShare() const { return Share(zero_weight, known_weight); }

Evaluation& Evaluation::operator+=(const Evaluation& other) {
  for (size_t block = 0; block < blocks.size(); ++block) {
    likelihoods[block] += other.likelihoods[block];
  }
  num_containers += other.num_containers;
  num_unknown_containers += other.num_unknown_containers;
  num_emptied_containers += other.num_emptied_containers;
  for (const std::string& id : other.emptied_ids) {
    if (emptied_ids.size() < kNamedContainers) emptied_ids.push_back(id);
  }
  for (size_t t = 0; t < theta_sums.size(); ++t) {
    theta_sums[t] += other.theta_sums[t];
    theta_zeros[t] += other.theta_zeros[t];
  }
  return *this;
}

Likelihood Evaluation::Total(const Scope& scope) const {
  Likelihood total;
  for (size_t block = 0; block < blocks.size(); ++block) {
    if (scope.Includes(blocks[block])) total += likelihoods[block];
  }
  return total;
}

}  // namespace transartm
