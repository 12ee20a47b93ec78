#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace transartm {

// One step of the default fit. Each ends with a whole update of Phi.
struct FitStep {
  enum Kind {
    kOnline,   // a pass of EM that updates Phi after each fold
    kOffline,  // the same with one update, which leaves exact counters
    kDraw,     // gives every edge its first topic
    kSweeps,
  };
  // A step whose condition fails is skipped, and with it the following ones that have the same.
  enum Condition {
    kAlways,
    kIfRegrouped,  // some topics could be merged and others split just before it
    kIfImproving,  // the step before it improved the likelihood
    kIfSettled,    // most edges kept their topic in the last sweep
  };

  // Of the passes of EM. See LeftOut for the first two.
  enum Inference {
    kLeftOut,
    kSharpened,
    kReshaped,  // plain inner passes, with the regularizers of p_tdx
  };

  Kind kind;
  Condition condition = kAlways;
  size_t passes = 1;  // over the data
  // kOnline: how far back the counters remember, as a share of a pass.
  double memory = 0;
  Inference inference = kLeftOut;
  // kSweeps: from 1, the hot priors of Phi, down to 0.
  double heat = 0;
  // kSweeps: how many earlier samples the counters are averaged with.
  size_t earlier_samples = 0;
};

struct FitShape {
  size_t num_edges;
  bool can_sample;
  bool can_regroup;
  double em_cost;  // see Sampler::EmCost
  bool reshapes;   // there is a regularizer of p_tdx
  std::optional<size_t> max_passes;
};

// Given max_passes, every stage shrinks until the whole plan fits. The last step has no condition.
std::vector<FitStep> PlanFit(const FitShape& shape);

}  // namespace transartm
