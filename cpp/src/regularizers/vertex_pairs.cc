#include "transartm/regularizers/vertex_pairs.h"

#include "base/settings.h"

namespace transartm {

VertexPairs::VertexPairs(const std::vector<std::string>& first,
                         const std::vector<std::string>& second, const std::vector<double>& weights)
    : weights_(weights.empty() ? std::vector(first.size(), 1.0) : weights) {
  if (first.empty()) throw InvalidArgument("pairs is empty");
  if (second.size() != first.size() || weights_.size() != first.size()) {
    throw InvalidArgument("pairs needs two vertices and one weight for each pair");
  }
  const BlockId block = names_.AddBlock({});
  const std::string weight_name = "a weight in pairs";
  for (size_t i = 0; i < first.size(); ++i) {
    RequireRange(weight_name, weights_[i], 0, 1e15);
    pairs_.push_back({names_.Add(block, first[i]), names_.Add(block, second[i]),
                      static_cast<float>(weights_[i])});
  }
}

VertexPairs::VertexPairs(const Parameters& parameters)
    : VertexPairs(parameters.Strings("pairs.first"), parameters.Strings("pairs.second"),
                  parameters.Numbers("pairs.weight")) {}

void VertexPairs::Describe(Parameters& parameters) const {
  std::vector<std::string> first, second;
  for (const Pair& pair : pairs_) {
    first.emplace_back(names_.name(pair.first));
    second.emplace_back(names_.name(pair.second));
  }
  parameters.Set("pairs.first", std::move(first));
  parameters.Set("pairs.second", std::move(second));
  parameters.Set("pairs.weight", weights_);
}

std::vector<VertexPairs::Pair> VertexPairs::Find(const Vocabulary& vocabulary, BlockId first,
                                                 BlockId second) const {
  const auto ids_in = [&](BlockId block) {
    std::vector<std::optional<VertexId>> ids(names_.size());
    for (VertexId i = 0; i < ids.size(); ++i) ids[i] = vocabulary.Find(block, names_.name(i));
    return ids;
  };
  const auto first_ids = ids_in(first);
  const auto second_ids = first == second ? first_ids : ids_in(second);
  std::vector<Pair> found;
  for (const Pair& pair : pairs_) {
    const auto u = first_ids[pair.first], v = second_ids[pair.second];
    if (u && v && pair.weight > 0) found.push_back({*u, *v, pair.weight});
  }
  return found;
}

std::string VertexPairs::Example() const {
  return Quote(names_.name(pairs_[0].first)) + " and " + Quote(names_.name(pairs_[0].second));
}

}  // namespace transartm
