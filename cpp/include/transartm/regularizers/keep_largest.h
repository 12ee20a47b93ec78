#pragma once

#include "transartm/regularizer.h"

namespace transartm {

struct KeepLargestOptions {
  // Keep at most this many, and fewer once they hold `share` of the counts. 0 is no limit.
  size_t count = 0;
  double share = 1;
  // Keep the largest topics of each vertex, instead of the largest vertices of each topic.
  bool by_vertex = false;
};

// Specified sparsity: takes away the counts of all but the largest entries. A coefficient of 1
// takes all of them and 0.5 half, as `tau` or as `strength`.
class KeepLargest : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "keep_largest";

  KeepLargest(RegularizerOptions options, KeepLargestOptions kept);
  explicit KeepLargest(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }
  bool sparses() const override { return FinalCoefficient() > 0; }

 private:
  void Describe(Parameters& parameters) const override;
  bool scales_itself() const override { return true; }

  KeepLargestOptions kept_;
};

}  // namespace transartm
