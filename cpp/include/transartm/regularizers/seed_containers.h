#pragma once

#include "transartm/regularizer.h"
#include "transartm/regularizers/topic_weights.h"

namespace transartm {

// R = tau * sum_td alpha_td ln theta_td: smoothing or sparsing of particular containers, such as
// examples of a topic.
class SeedContainers : public ThetaRegularizer {
 public:
  static constexpr const char* kKind = "seed_containers";

  // Each seed names a container by its id. They act in fitting only, unless `in_transform` says
  // that these ids mean the same containers in any collection.
  SeedContainers(RegularizerOptions options, std::vector<TopicWeight> seeds,
                 bool in_transform = false);
  explicit SeedContainers(const Parameters& parameters);

  Term Prepare(const BatchContext& context) const override;
  bool constant() const override { return true; }
  const ContainerIndex* training_containers() const override {
    return in_transform_ ? nullptr : &containers_;
  }

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<TopicWeight> seeds_;
  bool in_transform_;
  ContainerIndex containers_;
  std::vector<std::vector<size_t>> seeds_of_;  // by the number of the container
  std::vector<std::string> topics_;            // the distinct ones
};

}  // namespace transartm
