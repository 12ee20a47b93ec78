#include "base/registry.h"

#include "transartm/scores/perplexity.h"
#include "transartm/scores/sparsity.h"

namespace transartm {

std::shared_ptr<Score> MakeScore(const Spec& spec) {
  return MakeFromSpec<Score, Perplexity, PhiSparsity, ThetaSparsity>(spec, "score");
}

}  // namespace transartm
