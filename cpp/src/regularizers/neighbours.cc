#include "regularizers/neighbours.h"

#include <numeric>

#include "transartm/error.h"

namespace transartm {

Neighbours::Neighbours(const VertexPairs& pairs, bool directed, const PhiContext& context,
                       const std::string& owner)
    : offsets_(context.model.phi->rows() + 1) {
  std::vector<VertexPairs::Pair> found;
  for (const BlockId block : context.blocks) {
    for (const auto& [u, v, weight] : pairs.Find(*context.model.layout->vocabulary, block, block)) {
      found.push_back({u, v, weight});
      if (!directed) found.push_back({v, u, weight});
    }
  }
  if (found.empty()) {
    throw InvalidArgument(owner + ": no modality in its scope has both vertices of any pair, " +
                          "such as " + pairs.Example());
  }
  for (const auto& pair : found) ++offsets_[pair.first + 1];
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  links_.resize(found.size());
  std::vector<size_t> next = offsets_;
  for (const auto& [u, v, weight] : found) links_[next[u]++] = {v, weight};
}

}  // namespace transartm
