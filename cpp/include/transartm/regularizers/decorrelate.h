#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = -tau/2 * sum_{t != s} sum_v phi_vt phi_vs, which makes the topics of the scope distinct.
class Decorrelate : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "decorrelate";

  explicit Decorrelate(RegularizerOptions options) : PhiRegularizer(kKind, std::move(options)) {}
  explicit Decorrelate(const Parameters& parameters)
      : Decorrelate(RegularizerOptions::From(parameters)) {}

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }
};

}  // namespace transartm
