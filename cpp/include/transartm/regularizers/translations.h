#pragma once

#include "transartm/regularizer.h"
#include "transartm/regularizers/vertex_pairs.h"

namespace transartm {

// pi_uvt = p(u | v, t): a row for each pair that the model knows.
struct TranslationProbabilities {
  std::vector<VertexId> from;  // v
  std::vector<VertexId> to;    // u
  Matrix values;               // pairs x topics
};

// R = tau * sum_u sum_t n_ut ln sum_v pi_uvt phi_vt, where u is a word of one language and v its
// translations in the other, in both directions. At each update pi is learnt anew from the state,
// by EM steps that start from the pairs' weights, so there is nothing to store.
class Translations : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "translations";
  static constexpr size_t kSteps = 3;

  // The scope's two modalities are the languages of the pairs' first and second words. With no
  // steps pi is the same in all topics.
  Translations(RegularizerOptions options, VertexPairs pairs, size_t num_steps = kSteps);
  explicit Translations(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  // For the words v of one language's block.
  TranslationProbabilities Probabilities(const ModelState& model, BlockId block) const;

 private:
  void Describe(Parameters& parameters) const override;
  // As (u, v, weight) with v in `block`.
  std::vector<VertexPairs::Pair> LinksInto(const Layout& layout, BlockId block) const;

  VertexPairs pairs_;
  size_t num_steps_;
};

}  // namespace transartm
