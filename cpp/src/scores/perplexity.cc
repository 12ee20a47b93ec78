#include "transartm/scores/perplexity.h"

#include <map>

namespace transartm {

NamedValues Perplexity::Evaluate(const ScoreContext& context) const {
  const Evaluation& data = context.data;
  const Likelihood total = data.Total(options().scope);
  NamedValues values = {{"unknown_share", total.UnknownShare()}, {"zero_share", total.ZeroShare()}};
  if (total.known_weight == 0) return values;
  values.insert(values.begin(), {{"", total.Perplexity()}, {"log", total.LogPerplexity()}});
  std::map<std::string, Likelihood> by_type;
  for (size_t block = 0; block < data.blocks.size(); ++block) {
    if (options().scope.Includes(data.blocks[block])) {
      by_type[data.blocks[block].type] += data.likelihoods[block];
    }
  }
  if (by_type.size() > 1) {
    for (const auto& [type, likelihood] : by_type) {
      if (likelihood.known_weight > 0) values.emplace_back(type, likelihood.Perplexity());
    }
  }
  for (const auto& [type, likelihood] : by_type) {
    // A transaction of several vertices belongs to no one modality.
    if (likelihood.further_vertices > 0) continue;
    for (size_t block = 0; block < data.blocks.size(); ++block) {
      const Block& named = data.blocks[block];
      const double weight = data.likelihoods[block].known_weight;
      if (named.type == type && options().scope.Includes(named) && weight > 0 &&
          weight < likelihood.known_weight) {
        values.emplace_back((by_type.size() > 1 ? type + "/" : "") + named.modality,
                            data.likelihoods[block].Perplexity());
      }
    }
  }
  return values;
}

}  // namespace transartm
