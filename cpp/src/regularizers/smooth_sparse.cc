#include "transartm/regularizers/smooth_sparse.h"

#include <numeric>

#include "base/settings.h"
#include "regularizers/support.h"

namespace transartm {
namespace {

constexpr double kLargestPower = 16;

// x d/dx of x^power, times `scale`.
void WritePowerTerm(std::span<const float> x, float power, float scale, float* out) {
  for (size_t t = 0; t < x.size(); ++t) out[t] = scale * power * std::pow(x[t], power);
}

void ScaleByFrequency(const PhiContext& context, float power, std::vector<float>& beta) {
  const std::vector<float> counts = RowSums(context, *context.model.counts);
  for (const BlockId block : context.blocks) {
    const RowRange rows = context.model.layout->block_rows[block];
    const std::span<const float> mass = (*context.model.topic_mass)[block];
    const float total = std::accumulate(mass.begin(), mass.end(), 0.f);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const float share = Ratio(counts[row], total);
      beta[row] *= power == 1 ? share : std::pow(share, power);
    }
  }
}

}  // namespace

SmoothSparsePhi::SmoothSparsePhi(RegularizerOptions options, SmoothSparsePhiOptions form)
    : PhiRegularizer(kKind, std::move(options)), form_(std::move(form)) {
  RequireWeights(form_.vertex_weights, -1e30, name() + ": vertex_weights");
  RequireRange(name() + ": frequency_power", form_.frequency_power, 0, kLargestPower);
  RequireRange(name() + ": power", form_.power, 0, kLargestPower);
  if (form_.result_only && !sparses()) {
    throw InvalidArgument(name() + ": result_only is for sparsing, with a negative coefficient");
  }
}

SmoothSparsePhi::SmoothSparsePhi(const Parameters& parameters)
    : SmoothSparsePhi(
          RegularizerOptions::From(parameters),
          {GetMap(parameters, "vertex_weights"), parameters.Number("frequency_power", 0),
           parameters.Number("power", 0), parameters.Flag("result_only")}) {}

void SmoothSparsePhi::Describe(Parameters& parameters) const {
  SetMap(parameters, "vertex_weights", form_.vertex_weights);
  parameters.Set("frequency_power", form_.frequency_power);
  parameters.Set("power", form_.power);
  parameters.Set("result_only", form_.result_only);
}

// phi_vt dR/dphi_vt = beta_v, or beta_v * power * phi_vt^power
PhiRegularizer::Term SmoothSparsePhi::Prepare(const PhiContext& context) const {
  // Fit drops its prior for the last update, as this sparses.
  if (form_.result_only && !context.model.phi_prior.empty()) return nullptr;
  std::vector<float> beta = WeightsByRow(form_.vertex_weights, form_.vertex_weights.empty() ? 1 : 0,
                                         context, name() + ": vertex_weights");
  if (form_.frequency_power != 0) {
    ScaleByFrequency(context, static_cast<float>(form_.frequency_power), beta);
  }
  return [&phi = *context.model.phi, beta = std::move(beta),
          power = static_cast<float>(form_.power)](BlockId, RowRange rows, float* out) {
    for (size_t row = rows.begin; row < rows.end; ++row, out += phi.stride()) {
      if (power == 0) {
        std::fill_n(out, phi.stride(), beta[row]);
      } else {
        WritePowerTerm(phi[row], power, beta[row], out);
      }
    }
  };
}

SmoothSparseTheta::SmoothSparseTheta(RegularizerOptions options, SmoothSparseThetaOptions form)
    : ThetaRegularizer(kKind, std::move(options)), form_(std::move(form)) {
  RequireFinite(name() + ": inner_pass_weights", form_.inner_pass_weights);
  RequireRange(name() + ": power", form_.power, 0, kLargestPower);
  if (relative() && !form_.inner_pass_weights.empty()) {
    throw InvalidArgument(name() + ": strength fixes the size of the term, so " +
                          "inner_pass_weights needs tau");
  }
}

SmoothSparseTheta::SmoothSparseTheta(const Parameters& parameters)
    : SmoothSparseTheta(RegularizerOptions::From(parameters),
                        {parameters.Numbers("inner_pass_weights"), parameters.Number("power", 0),
                         parameters.Flag("bigartm_form")}) {}

void SmoothSparseTheta::Describe(Parameters& parameters) const {
  parameters.Set("inner_pass_weights", form_.inner_pass_weights);
  parameters.Set("power", form_.power);
  parameters.Set("bigartm_form", form_.bigartm_form);
}

// theta_td dR/dtheta_td = 1, or power * theta_td^power
ThetaRegularizer::Term SmoothSparseTheta::Prepare(const BatchContext&) const {
  return [&form = form_](const ContainerState& state, std::span<float> out) {
    const std::vector<double>& weights = form.inner_pass_weights;
    const auto weight = static_cast<float>(
        weights.empty() ? 1 : weights[std::min(state.inner_pass, weights.size() - 1)]);
    if (form.power == 0) {
      std::fill(out.begin(), out.end(), weight);
    } else {
      WritePowerTerm(form.bigartm_form ? state.counts : state.theta, static_cast<float>(form.power),
                     weight, out.data());
    }
  };
}

}  // namespace transartm
