#pragma once

#include <span>
#include <vector>

#include "transartm/options.h"
#include "transartm/regularizer.h"

namespace transartm {

// Everything that acts within containers, prepared for one batch: the prior of Theta and the
// regularizers of Theta and of p_tdx. Arrays have the stride of Phi. Const members are thread-safe.
class ContainerTerms {
 public:
  ContainerTerms(const ModelOptions& options, const ModelState& model, const Batch& batch,
                 const Vocabulary& vocabulary);

  // Whether AddVarying and Reshape do anything.
  bool varies() const { return !varying_.empty(); }
  bool reshapes() const { return !edge_terms_.empty(); }

  // Writes the part of r_td that is the same in every inner pass. `mass` is the container's weight.
  void Constant(size_t container, float mass, float* scratch, float* addend) const;
  void AddVarying(const ContainerState& state, float mass, float* scratch, float* addend) const;
  void Reshape(const ContainerState& state, EdgePosteriors posteriors) const;

 private:
  struct Scaled {
    ThetaRegularizer::Term term;
    const float* mask;
    float coefficient;
    bool relative;
  };

  void Add(const Scaled& scaled, const ContainerState& state, float mass, float* scratch,
           float* addend) const;

  size_t topics_;
  std::vector<float> prior_;
  std::vector<std::vector<float>> masks_;
  std::vector<Scaled> constant_;
  std::vector<Scaled> varying_;
  std::vector<EdgeRegularizer::Term> edge_terms_;
};

}  // namespace transartm
