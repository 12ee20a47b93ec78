#include "transartm/scores/top_list_score.h"

#include "base/settings.h"
#include "transartm/scores/top_vertices.h"

namespace transartm {

TopListOptions TopListOptions::From(const Parameters& parameters) {
  const TopListOptions defaults;
  return {parameters.Count("n", defaults.n), parameters.Number("relevance", defaults.relevance)};
}

std::vector<std::vector<std::string>> TopLists(const ModelState& model, BlockId block,
                                               std::span<const size_t> topics,
                                               const TopListOptions& options) {
  const auto top = TopVertices(model, block, options.n, options.relevance);
  std::vector<std::vector<std::string>> lists;
  for (const size_t t : topics) {
    std::vector<std::string>& names = lists.emplace_back();
    for (const RankedVertex& ranked : top[t]) {
      names.emplace_back(model.layout->vocabulary->name(ranked.vertex));
    }
  }
  return lists;
}

TopListScore::TopListScore(std::string kind, ScoreOptions options, TopListOptions top)
    : TopicScore(std::move(kind), std::move(options)), top_(top) {
  RequireRange(name() + ": n", static_cast<double>(top.n), 2, 1000);
  RequireRange(name() + ": relevance", top.relevance, 0, 1);
}

void TopListScore::Describe(Parameters& parameters) const {
  parameters.Set("n", static_cast<double>(top_.n));
  parameters.Set("relevance", top_.relevance);
}

}  // namespace transartm
