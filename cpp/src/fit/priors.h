#pragma once

#include <vector>

#include "em/vertex_map.h"
#include "em/window.h"
#include "fit/concentration.h"

namespace transartm {

// The size of the data in the model's terms, with transaction and modality weights applied.
struct DataScale {
  DataScale(const Layout& layout, const VertexMap& vertices, const Collection& data);

  std::vector<double> row_weights;
  std::vector<double> block_weights;
  // The weight of one observation, by block and in the block with the most. Priors are in these
  // units, so that fractional weights are not drowned by them.
  std::vector<double> block_units;
  double unit = 1;
  // No block's counters can sum to more.
  double most_weight = 0;
  // The mean n_dx.
  double mean_count = 1;
  // For LeftOut. Copies of a rare vertex come in a burst, and are one piece of evidence. Those of a
  // vertex that most containers have are as many.
  float own_share = 1;
};

// What is added by topic to n_td, and by block to n_vtk.
struct Priors {
  std::vector<float> alphas;
  std::vector<float> betas;
};

Priors InitialPriors(const Layout& layout, const DataScale& scale);
// For the sampler. At a `heat` of 1 they are so large that even a rare vertex moves freely between
// topics, and at 0 near the learnt ones.
std::vector<float> SamplingBetas(const Layout& layout, const DataScale& scale,
                                 std::vector<float> learnt, double heat);
// For the final Phi, whose expected counts have been smoothed once already.
std::vector<float> ResultBetas(std::vector<float> learnt);

std::vector<float> LearnBetas(const ModelState& model, const DataScale& scale,
                              const std::vector<float>& start);

// A sparsing regularizer asks for zeros, which the prior of its matrix would fill in again.
void YieldToSparsing(const ModelOptions& options, ModelState& model);

// Learns alpha from inferred containers.
class AlphaLearner {
 public:
  // `alphas` is the prior under which they are inferred.
  AlphaLearner(const DataScale& scale, const VertexMap& vertices, std::vector<float> alphas);

  void Add(const Window& window);
  // Unless `even`, the topics that more containers hold get more.
  std::vector<float> Estimate(bool even) const;

 private:
  const VertexMap& vertices_;
  double unit_;
  std::vector<float> alphas_;
  double alpha_sum_;
  // By topic: about the number of containers that hold it.
  std::vector<double> spread_;
  std::vector<float> counts_;
  std::vector<float> weights_;
  Concentration concentration_;
};

}  // namespace transartm
