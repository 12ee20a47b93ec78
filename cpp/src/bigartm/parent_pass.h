#pragma once

#include "bigartm/document_scores.h"
#include "em/e_step.h"

namespace transartm::bigartm {

// The E-step on a parent's topics, each a document with that topic's counters. Their theta is Psi.
class ParentPass {
 public:
  // The settings have a parent. The arguments must outlive this.
  ParentPass(const Settings& settings, const Layout& layout, ProcessorPool& pool,
             const Monitor& monitor);

  // Adds to `counters` and `sums` where they are given, and returns parents x topics. It starts
  // from `start` if there is one.
  Matrix Run(const ModelState& state, const Matrix* start, Matrix* counters, DocumentSums* sums);

 private:
  // The inner passes [first, last), with the regularizers that the options hold now.
  Matrix Infer(const ModelState& state, InnerPasses passes, Matrix* counters, DocumentSums* sums);
  // From the unregularized psi of an inner pass, the sum of the sparsing terms.
  Matrix SparsingTerm(const Matrix& psi, size_t pass) const;

  const Settings& settings_;
  Collection documents_;
  ModelOptions options_;
  EStep e_step_;
  DocumentScorer scorer_;
  // Each with its topics.
  std::vector<std::pair<const Parameters*, std::vector<float>>> sparsing_;
};

}  // namespace transartm::bigartm
