#include "base/registry.h"

#include "transartm/regularizers/decorrelate.h"
#include "transartm/regularizers/smooth_sparse.h"

namespace transartm {

std::shared_ptr<Regularizer> MakeRegularizer(const Spec& spec) {
  return MakeFromSpec<Regularizer, Decorrelate, SmoothSparsePhi, SmoothSparseTheta>(spec, "regularizer");
}

}  // namespace transartm
