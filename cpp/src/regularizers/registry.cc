#include "base/registry.h"

#include "transartm/regularizers/decorrelate.h"
#include "transartm/regularizers/parent_topics.h"
#include "transartm/regularizers/sequence.h"
#include "transartm/regularizers/smooth_sparse.h"

namespace transartm {

std::shared_ptr<Regularizer> MakeRegularizer(const Spec& spec) {
  return MakeFromSpec<Regularizer, Decorrelate, SmoothSparsePhi, SmoothSparseTheta, ParentTopics,
                      SmoothSequence, Segmentation>(spec, "regularizer");
}

}  // namespace transartm
