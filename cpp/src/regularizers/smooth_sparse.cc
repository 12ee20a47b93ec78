#include "transartm/regularizers/smooth_sparse.h"

#include <algorithm>

#include "base/settings.h"

namespace transartm {

SmoothSparsePhi::SmoothSparsePhi(RegularizerOptions options,
                                 std::map<std::string, double> vertex_weights)
    : PhiRegularizer(kKind, std::move(options)), vertex_weights_(std::move(vertex_weights)) {
  for (const auto& [vertex, weight] : vertex_weights_) {
    RequireFinite(name() + ": the weight of " + Quote(vertex), {&weight, 1});
  }
}

SmoothSparsePhi::SmoothSparsePhi(const Parameters& parameters)
    : SmoothSparsePhi(RegularizerOptions::From(parameters), GetMap(parameters, "vertex_weights")) {}

void SmoothSparsePhi::Describe(Parameters& parameters) const {
  SetMap(parameters, "vertex_weights", vertex_weights_);
}

// phi_vt dR/dphi_vt = beta_v
PhiRegularizer::Term SmoothSparsePhi::Prepare(const PhiContext& context) const {
  const size_t stride = context.model.phi->stride();
  if (vertex_weights_.empty()) {
    return [=](BlockId, RowRange rows, float* out) { std::fill_n(out, rows.size() * stride, 1.f); };
  }
  const Vocabulary& vocabulary = *context.model.layout->vocabulary;
  std::vector<float> beta(vocabulary.size());
  bool any_known = false;
  for (const BlockId block : context.blocks) {
    for (const auto& [vertex, weight] : vertex_weights_) {
      const std::optional<VertexId> row = vocabulary.Find(block, vertex);
      if (row) beta[*row] = static_cast<float>(weight);
      any_known |= row.has_value();
    }
  }
  if (!any_known) {
    throw InvalidArgument(name() + ": the model knows none of the vertices in vertex_weights, " +
                          "such as " + Quote(vertex_weights_.begin()->first));
  }
  return [stride, beta = std::move(beta)](BlockId, RowRange rows, float* out) {
    for (size_t row = rows.begin; row < rows.end; ++row) out = std::fill_n(out, stride, beta[row]);
  };
}

SmoothSparseTheta::SmoothSparseTheta(RegularizerOptions options,
                                     std::vector<double> inner_pass_weights)
    : ThetaRegularizer(kKind, std::move(options)),
      inner_pass_weights_(std::move(inner_pass_weights)) {
  RequireFinite(name() + ": inner_pass_weights", inner_pass_weights_);
  if (relative() && !inner_pass_weights_.empty()) {
    throw InvalidArgument(name() + ": strength fixes the size of the term, so " +
                          "inner_pass_weights needs tau");
  }
}

SmoothSparseTheta::SmoothSparseTheta(const Parameters& parameters)
    : SmoothSparseTheta(RegularizerOptions::From(parameters),
                        parameters.Numbers("inner_pass_weights")) {}

void SmoothSparseTheta::Describe(Parameters& parameters) const {
  parameters.Set("inner_pass_weights", inner_pass_weights_);
}

// theta_td dR/dtheta_td = 1
ThetaRegularizer::Term SmoothSparseTheta::Prepare(const BatchContext&) const {
  return [&weights = inner_pass_weights_](const ContainerState& state, std::span<float> out) {
    const double weight =
        weights.empty() ? 1 : weights[std::min(state.inner_pass, weights.size() - 1)];
    std::fill(out.begin(), out.end(), static_cast<float>(weight));
  };
}

}  // namespace transartm
