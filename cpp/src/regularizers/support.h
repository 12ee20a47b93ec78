#pragma once

// What several regularizers need.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "simd/kernels.h"
#include "transartm/regularizer.h"

namespace transartm {

// A term from add(block, row, out), which adds to a row of zeros.
template <typename Add>
PhiRegularizer::Term RowByRow(const PhiContext& context, Add add) {
  return [stride = context.model.phi->stride(), add = std::move(add)](BlockId block, RowRange rows,
                                                                      float* out) {
    std::fill_n(out, rows.size() * stride, 0.f);
    for (size_t row = rows.begin; row < rows.end; ++row, out += stride) add(block, row, out);
  };
}

inline void AddScaled(const float* values, float scale, size_t count, float* sums) {
  for (size_t t = 0; t < count; ++t) sums[t] += scale * values[t];
}

// 0 where the divisor is too small to divide by.
inline float Ratio(float value, float divisor) { return divisor > 1e-30f ? value / divisor : 0; }

// sum_t values_vt weights_t of each row v in the scope, and 0 for the rest. No weights means 1.
std::vector<float> RowSums(const PhiContext& context, const Matrix& values,
                           std::span<const float> weights = {});

// n_t over all blocks, padded as a row is.
std::vector<float> TopicTotals(const ModelState& model);

// By row of Phi, the weight given for the vertex's name, or `missing`. Throws InvalidArgument,
// starting with `what`, if the scope has none of the names.
std::vector<float> WeightsByRow(const std::map<std::string, double>& weights, float missing,
                                const PhiContext& context, const std::string& what);

// Throws InvalidArgument unless each weight is from `low` to 1e30.
void RequireWeights(const std::map<std::string, double>& weights, double low,
                    const std::string& what);

// Throws InvalidArgument unless the regularizer's scope names a modality, which holds `what`.
void RequireModality(const Regularizer& regularizer, const std::string& what);

// Finds the topics that the name of a topic or of a group stands for.
class TopicFinder {
 public:
  TopicFinder(const Layout& layout, std::string owner);
  // Throws InvalidArgument, listing the near names, for an unknown one.
  const std::vector<size_t>& operator()(const std::string& name) const;

 private:
  const Layout& layout_;
  std::string owner_;
  std::map<std::string_view, std::vector<size_t>> topics_;
};

}  // namespace transartm
