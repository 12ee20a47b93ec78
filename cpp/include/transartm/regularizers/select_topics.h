#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = -tau * n / T * sum_t ln p(t), with p(t) = sum_d p(d) theta_td. It takes tau times the mean
// topic's mass from every topic, so the small and the redundant die. The factor n makes `tau` and
// `strength` the same thing.
class SelectTopics : public ThetaRegularizer {
 public:
  static constexpr const char* kKind = "select_topics";

  explicit SelectTopics(RegularizerOptions options) : ThetaRegularizer(kKind, std::move(options)) {}
  explicit SelectTopics(const Parameters& parameters)
      : SelectTopics(RegularizerOptions::From(parameters)) {}

  Term Prepare(const BatchContext& context) const override;

 private:
  bool scales_itself() const override { return true; }
};

}  // namespace transartm
