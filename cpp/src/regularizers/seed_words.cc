#include "transartm/regularizers/seed_words.h"

#include <set>

#include "base/settings.h"
#include "regularizers/support.h"

namespace transartm {

SeedWords::SeedWords(RegularizerOptions options, std::vector<TopicWeight> seeds, bool skip_unknown)
    : PhiRegularizer(kKind, std::move(options)),
      seeds_(std::move(seeds)),
      skip_unknown_(skip_unknown) {
  CheckTopicWeights(seeds_, name() + ": seeds");
}

SeedWords::SeedWords(const Parameters& parameters)
    : SeedWords(RegularizerOptions::From(parameters), GetTopicWeights(parameters, "seeds"),
                parameters.Flag("skip_unknown")) {}

void SeedWords::Describe(Parameters& parameters) const {
  SetTopicWeights(parameters, "seeds", seeds_);
  parameters.Set("skip_unknown", skip_unknown_);
}

// phi_vt dR/dphi_vt = beta_vt
PhiRegularizer::Term SeedWords::Prepare(const PhiContext& context) const {
  const Layout& layout = *context.model.layout;
  const TopicFinder find_topics(layout, name() + ": seeds");
  std::multimap<size_t, std::pair<size_t, float>> by_row;
  std::vector<std::string> unknown;
  std::set<std::string_view> seeded;
  for (const auto& [topic, vertex, weight] : seeds_) {
    const size_t size_before = by_row.size();
    for (const size_t t : find_topics(topic)) {
      for (const BlockId block : context.blocks) {
        if (const std::optional<VertexId> row = layout.vocabulary->Find(block, vertex)) {
          by_row.insert({*row, {t, static_cast<float>(weight)}});
          seeded.insert(topic);
        }
      }
    }
    if (by_row.size() == size_before) unknown.push_back(vertex);
  }
  if (!unknown.empty() && !skip_unknown_) {
    throw InvalidArgument(name() + ": the model does not know the seeds " + QuoteList(unknown) +
                          ". Spell them as the collection does, or set skip_unknown");
  }
  for (const TopicWeight& seed : seeds_) {
    if (!seeded.contains(seed.topic)) {
      throw InvalidArgument(name() + ": the model knows no seed of " + Quote(seed.topic));
    }
  }
  return [stride = context.model.phi->stride(), by_row = std::move(by_row)](BlockId, RowRange rows,
                                                                            float* out) {
    std::fill_n(out, rows.size() * stride, 0.f);
    const auto end = by_row.lower_bound(rows.end);
    for (auto seed = by_row.lower_bound(rows.begin); seed != end; ++seed) {
      const auto [topic, weight] = seed->second;
      out[(seed->first - rows.begin) * stride + topic] += weight;
    }
  };
}

}  // namespace transartm
