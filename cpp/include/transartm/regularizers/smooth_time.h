#pragma once

#include "transartm/regularizer.h"

namespace transartm {

struct SmoothTimeOptions {
  // The intervals from first to last. By default they are sorted by value, which must be a number,
  // a date that starts with its year, or one number within a fixed text such as "week 7".
  std::vector<std::string> order;
  // Compares phi_it / p(i), the topic's share of each interval, so that busy and quiet intervals
  // may lie side by side. Each step is weighted by the smaller p(i) of its two intervals.
  bool by_share = false;
  // As BigARTM: the first and last interval get nothing, and a tie counts as a step down.
  bool bigartm_form = false;
};

// R = -tau * sum_i sum_t |phi_it - phi_(i-1)t| over the time intervals i of a modality. With
// `strength`, an update moves a peak or trough by that share, but never past its neighbours.
class SmoothTime : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "smooth_time";

  explicit SmoothTime(RegularizerOptions options, SmoothTimeOptions time = {});
  explicit SmoothTime(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }

 private:
  void Describe(Parameters& parameters) const override;
  bool scales_itself() const override { return !time_.bigartm_form; }

  SmoothTimeOptions time_;
};

}  // namespace transartm
