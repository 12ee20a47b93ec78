#pragma once

#include "transartm/regularizer.h"

// Regularizers of p_tdx that follow a container's transactions in input order. A model that has one
// refuses collections that are not ordered.

namespace transartm {

// It acts on the transactions with a vertex in the scope's modalities and types, and passes over
// the others. Topics outside the scope are background: they keep their share of each transaction.
//
// `strength` is from 0 to 1. The forms that repeat BigARTM's take `tau` instead.
class SequenceRegularizer : public EdgeRegularizer {
 public:
  bool treats_topics_alike() const override { return true; }

  // The transactions of one container that it acts on.
  struct Sequence {
    std::span<float* const> posteriors;
    std::span<const float> weights;  // n_dx; one of 0 is held out, and is no evidence
    std::span<const float> theta;
    std::span<const float> topic_mask;
    float coefficient;
  };

  Term Prepare(const BatchContext& context, double coefficient) const final;

 protected:
  SequenceRegularizer(std::string kind, RegularizerOptions options, bool bigartm);
  virtual void Reshape(const Sequence& sequence) const = 0;
};

// Smooths topics along the container. The prior of a transaction becomes (1 - strength) * theta_td
// + strength * (the mean p_tdx of its neighbours), with window / 2 neighbours on each side.
class SmoothSequence : public SequenceRegularizer {
 public:
  static constexpr const char* kKind = "smooth_sequence";
  static constexpr size_t kDefaultWindow = 10;

  enum class Form {
    kNeighbours,
    // BigARTM's, which do not renormalise: p_tdx gains tau times the sum over the window,
    kBigartmAverage,
    // or is multiplied by that of the transactions before and after.
    kBigartmProduct,
  };

  explicit SmoothSequence(RegularizerOptions options, size_t window = kDefaultWindow,
                          Form form = Form::kNeighbours);
  explicit SmoothSequence(const Parameters& parameters);

 private:
  void Reshape(const Sequence& sequence) const override;
  void Describe(Parameters& parameters) const override;

  size_t window_;
  Form form_;
};

// Makes topics come in runs. A container is a series of segments of `length` transactions on
// average, each with one topic drawn from theta_d. A transaction takes its segment's topic with
// probability `strength`, and otherwise one from theta_d. p_tdx becomes the exact posterior of this
// hidden Markov model (after Gruber, Weiss and Rosen-Zvi, Hidden Topic Markov Models, 2007).
class Segmentation : public SequenceRegularizer {
 public:
  static constexpr const char* kKind = "segmentation";
  static constexpr size_t kDefaultLength = 10;

  // `bigartm_threshold` asks for BigARTM's rule instead. Each transaction goes wholly to a running
  // topic, which changes where the `length` transactions before and after differ by more than that.
  explicit Segmentation(RegularizerOptions options, size_t length = kDefaultLength,
                        std::optional<double> bigartm_threshold = {});
  explicit Segmentation(const Parameters& parameters);

 private:
  void Reshape(const Sequence& sequence) const override;
  void InferSegments(const Sequence& sequence) const;
  void FollowRunningTopic(const Sequence& sequence) const;
  void Describe(Parameters& parameters) const override;

  size_t length_;
  std::optional<double> bigartm_threshold_;
};

}  // namespace transartm
