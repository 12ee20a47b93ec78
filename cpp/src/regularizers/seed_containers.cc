#include "transartm/regularizers/seed_containers.h"

#include <set>

#include "regularizers/support.h"

namespace transartm {

SeedContainers::SeedContainers(RegularizerOptions options, std::vector<TopicWeight> seeds,
                               bool in_transform)
    : ThetaRegularizer(kKind, std::move(options)),
      seeds_(std::move(seeds)),
      in_transform_(in_transform) {
  CheckTopicWeights(seeds_, name() + ": seeds");
  std::set<std::string> topics;
  for (size_t i = 0; i < seeds_.size(); ++i) {
    const auto [container, is_new] = containers_.try_emplace(seeds_[i].name, seeds_of_.size());
    if (is_new) seeds_of_.emplace_back();
    seeds_of_[container->second].push_back(i);
    topics.insert(seeds_[i].topic);
  }
  topics_.assign(topics.begin(), topics.end());
}

SeedContainers::SeedContainers(const Parameters& parameters)
    : SeedContainers(RegularizerOptions::From(parameters), GetTopicWeights(parameters, "seeds"),
                     parameters.Flag("in_transform")) {}

void SeedContainers::Describe(Parameters& parameters) const {
  SetTopicWeights(parameters, "seeds", seeds_);
  parameters.Set("in_transform", in_transform_);
}

// theta_td dR/dtheta_td = alpha_td
ThetaRegularizer::Term SeedContainers::Prepare(const BatchContext& context) const {
  TopicFinder find_topics(*context.model.layout, name() + ": seeds");
  for (const std::string& topic : topics_) find_topics(topic);  // refuses unknown ones
  return [this, &ids = context.batch.container_ids, find_topics = std::move(find_topics)](
             const ContainerState& state, std::span<float> out) {
    std::fill(out.begin(), out.end(), 0.f);
    const auto container = containers_.find(ids[state.container]);
    if (container == containers_.end()) return;
    for (const size_t i : seeds_of_[container->second]) {
      for (const size_t t : find_topics(seeds_[i].topic)) {
        out[t] += static_cast<float>(seeds_[i].weight);
      }
    }
  };
}

}  // namespace transartm
