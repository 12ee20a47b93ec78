#pragma once

#include "transartm/regularizer.h"
#include "transartm/regularizers/topic_weights.h"

namespace transartm {

// R = tau * sum_vt beta_vt ln phi_vt, where beta_vt is the weight of the seed v of topic t.
class SeedWords : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "seed_words";

  // Each seed names a vertex. One that the model lacks is an error at the first update, unless
  // `skip_unknown` is set and its topic has another.
  SeedWords(RegularizerOptions options, std::vector<TopicWeight> seeds, bool skip_unknown = false);
  explicit SeedWords(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<TopicWeight> seeds_;
  bool skip_unknown_;
};

}  // namespace transartm
