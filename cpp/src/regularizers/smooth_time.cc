#include "transartm/regularizers/smooth_time.h"

#include <array>

#include "base/settings.h"
#include "regularizers/support.h"
#include "regularizers/time_order.h"

namespace transartm {

SmoothTime::SmoothTime(RegularizerOptions options, SmoothTimeOptions time)
    : PhiRegularizer(kKind, std::move(options)), time_(std::move(time)) {
  RequireModality(*this, "the time intervals");
}

SmoothTime::SmoothTime(const Parameters& parameters)
    : SmoothTime(RegularizerOptions::From(parameters),
                 {parameters.Strings("order"), parameters.Flag("by_share"),
                  parameters.Flag("bigartm_form")}) {}

void SmoothTime::Describe(Parameters& parameters) const {
  parameters.Set("order", time_.order);
  parameters.Set("by_share", time_.by_share);
  parameters.Set("bigartm_form", time_.bigartm_form);
}

// phi_it dR/dphi_it = phi_it (sign(phi_(i-1)t - phi_it) + sign(phi_(i+1)t - phi_it))
PhiRegularizer::Term SmoothTime::Prepare(const PhiContext& context) const {
  const ModelState& model = context.model;
  // The rows before and after each, or itself at an end.
  std::vector<std::array<VertexId, 2>> beside(model.phi->rows());
  for (const BlockId block : context.blocks) {
    const std::vector<VertexId> rows = InTimeOrder(*model.layout, block, time_.order, name());
    for (size_t i = 0; i < rows.size(); ++i) {
      beside[rows[i]] = {rows[i == 0 ? i : i - 1], rows[std::min(i + 1, rows.size() - 1)]};
    }
  }
  std::vector<float> volumes =
      time_.by_share ? RowSums(context, *model.counts) : std::vector(beside.size(), 1.f);
  // With `strength` the gradient is taken at the new counts, which it then cannot exceed, and the
  // sign is softened, or it would swing about a neighbour that is nearer than one step.
  const bool softened = has_strength() && scales_itself();
  const auto softness = static_cast<float>(softened ? std::abs(Coefficient(model.num_updates)) : 0);

  return RowByRow(
      context, [&values = softened ? *model.counts : *model.phi, scale = softened ? 0.5f : 1.f,
                beside = std::move(beside), volumes = std::move(volumes), softness,
                bigartm = time_.bigartm_form](BlockId, size_t i, float* out) {
        if (bigartm && (beside[i][0] == i || beside[i][1] == i)) return;
        for (const size_t j : beside[i]) {
          const float weight = scale * Ratio(std::min(volumes[i], volumes[j]), volumes[i]);
          const float to_own_volume = Ratio(volumes[i], volumes[j]);
          for (size_t t = 0; t < values.columns() && j != i; ++t) {
            const float own = values[i][t], other = values[j][t] * to_own_volume;
            const float span = std::max(std::abs(other - own), softness * (other + own));
            const float sign = span > 0 ? (other - own) / span : bigartm ? -1 : 0;
            out[t] += weight * own * sign;
          }
        }
      });
}

}  // namespace transartm
