#include "base/registry.h"

#include "transartm/regularizers.h"

namespace transartm {

std::shared_ptr<Regularizer> MakeRegularizer(const Spec& spec) {
  return MakeFromSpec<Regularizer, BalanceLabels, Biterms, Decorrelate, DecorrelatePairs,
                      ImproveCoherence, KeepLargest, NestedVertices, ParentTopics, Regression,
                      SeedContainers, SeedWords, Segmentation, SelectTopics, SimilarPhi,
                      SmoothGeography, SmoothGraph, SmoothSequence, SmoothSparsePhi,
                      SmoothSparseTheta, SmoothTime, Translations>(spec, "regularizer");
}

}  // namespace transartm
