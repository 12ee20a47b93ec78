#pragma once

#include <memory>

#include "em/training.h"
#include "fit/priors.h"

namespace transartm {

// What the default fit carries from step to step, besides the model and the sampled topics.
struct FitState {
  size_t next_step = 0;
  Priors priors;
  // Of the followed sample, per transaction, and what the last step added to it per pass.
  double log_likelihood = 0;
  double gain = 0;
  // The share of the edges that changed their topic in the last sweep.
  double unrest = 0;
  // Those by which the last M-step divided the columns of Phi.
  std::shared_ptr<const Matrix> phi_sums;

  Bookmark ToBookmark() const;
  // Throws FormatError unless the bookmark suits the layout and a plan of `num_steps`.
  static FitState From(Bookmark& bookmark, const Layout& layout, size_t num_steps);
};

}  // namespace transartm
