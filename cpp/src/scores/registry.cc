#include "base/registry.h"

#include "transartm/scores/background_share.h"
#include "transartm/scores/class_precision.h"
#include "transartm/scores/coherence.h"
#include "transartm/scores/diversity.h"
#include "transartm/scores/kernel.h"
#include "transartm/scores/perplexity.h"
#include "transartm/scores/sparsity.h"
#include "transartm/scores/topic_mass.h"

namespace transartm {

std::shared_ptr<Score> MakeScore(const Spec& spec) {
  return MakeFromSpec<Score, Perplexity, PhiSparsity, ThetaSparsity, Npmi, UMass, Diversity,
                      TopicKernel, TopicMass, BackgroundShare, ClassPrecision>(spec, "score");
}

}  // namespace transartm
