#pragma once

#include "transartm/regularizer.h"
#include "transartm/regularizers/vertex_pairs.h"

namespace transartm {

// A regularizer of Phi that works on pairs of vertices within a block. Pairs with a vertex that the
// model lacks are left out; it is an error if all are.
class PairRegularizer : public PhiRegularizer {
 public:
  bool treats_topics_alike() const override { return true; }

 protected:
  // A `directed` pair acts on its first vertex only, as in BigARTM.
  PairRegularizer(std::string kind, RegularizerOptions options, VertexPairs pairs, bool directed)
      : PhiRegularizer(std::move(kind), std::move(options)),
        pairs_(std::move(pairs)),
        directed_(directed) {}

  void Describe(Parameters& parameters) const override {
    pairs_.Describe(parameters);
    parameters.Set("directed", directed_);
  }

  VertexPairs pairs_;
  bool directed_;
};

}  // namespace transartm
