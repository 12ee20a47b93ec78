#include "em/phi_terms.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/sums.h"
#include "transartm/error.h"

namespace transartm {

PhiTerms::PhiTerms(const ModelOptions& options, const ModelState& model, RowTasks& rows,
                   ProcessorPool& pool)
    : model_(model),
      parallel_for_([&pool](size_t count, const std::function<void(size_t)>& task) {
        pool.Run(count, [&](size_t index, size_t) { task(index); });
      }),
      ones_(model.layout->TopicMask({}, {})) {
  const Layout& layout = *model.layout;
  if (!model.phi_prior.empty()) {
    Scaled& prior = terms_.emplace_back();
    prior.term = [stride = ones_.size()](BlockId, RowRange range, float* out) {
      std::fill_n(out, range.size() * stride, 1.f);
    };
    for (const float beta : model.phi_prior) {
      std::fill_n(prior.scales.emplace_back(ones_).begin(), layout.num_topics(), beta);
    }
  }
  for (const auto& regularizer : options.regularizers) {
    const auto* of_phi = dynamic_cast<const PhiRegularizer*>(regularizer.get());
    const double coefficient = regularizer->Coefficient(model.num_updates);
    if (!of_phi || coefficient == 0) continue;
    Scaled scaled{layout.Blocks(of_phi->options().scope, of_phi->name()),
                  layout.TopicMask(of_phi->options().scope, of_phi->name())};
    scaled.term = of_phi->Prepare({model, scaled.blocks, scaled.mask, parallel_for_});
    if (!scaled.term) continue;
    Scale(*of_phi, coefficient, rows, scaled);
    terms_.push_back(std::move(scaled));
  }
}

// With `strength`, topic t gets strength * (gamma n_t / r_t + (1 - gamma) n / r), where r_t is the
// size of its term, and n and r are sums over the scope's topics.
void PhiTerms::Scale(const Regularizer& regularizer, double coefficient, RowTasks& rows,
                     Scaled& scaled) const {
  scaled.scales.resize(model_.layout->block_rows.size());
  for (const BlockId block : scaled.blocks) scaled.scales[block] = scaled.mask;
  BlockSums sizes;
  if (regularizer.relative()) {
    sizes = rows.ForEach([&](const RowTasks::Tile& tile) {
      if (scaled.scales[tile.block].empty()) return;
      scaled.term(tile.block, tile.rows, tile.first_buffer);
      kernels_.add_column_sums(tile.first_buffer, tile.rows.size(), ones_.size(), tile.sums);
    });
  }
  const double gamma = regularizer.options().gamma;
  for (const BlockId block : scaled.blocks) {
    const std::span<const float> mass = (*model_.topic_mass)[block];
    double total_mass = 0, total_size = 0;
    for (size_t t = 0; t < mass.size() && regularizer.relative(); ++t) {
      total_mass += scaled.mask[t] * mass[t];
      total_size += scaled.mask[t] * sizes[block][t];
    }
    if (!std::isfinite(total_size)) throw FitError(regularizer.name() + " is not finite");
    for (size_t t = 0; t < mass.size(); ++t) {
      const double factor = regularizer.relative() ? gamma * Share(mass[t], sizes[block][t]) +
                                                         (1 - gamma) * Share(total_mass, total_size)
                                                   : 1;
      constexpr double kLargest = std::numeric_limits<float>::max();
      scaled.scales[block][t] *=
          static_cast<float>(std::clamp(coefficient * factor, -kLargest, kLargest));
    }
  }
}

void PhiTerms::Apply(const RowTasks::Tile& tile, float* out) const {
  const float* sum = AddTo(model_.counts->data(tile.rows.begin), tile, out);
  kernels_.scale_and_clip(sum, ones_.data(), 0, tile.rows.size(), ones_.size(), out);
}

const float* PhiTerms::AddTo(const float* sum, const RowTasks::Tile& tile, float* out) const {
  const size_t stride = ones_.size();
  for (const Scaled& scaled : terms_) {
    const std::vector<float>& scales = scaled.scales[tile.block];
    if (scales.empty()) continue;
    scaled.term(tile.block, tile.rows, tile.first_buffer);
    kernels_.add_scaled(sum, scales.data(), tile.first_buffer, tile.rows.size(), stride, out);
    sum = out;
  }
  return sum;
}

}  // namespace transartm
