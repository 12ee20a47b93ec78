#include "em/m_step.h"

#include <algorithm>
#include <cmath>

#include "base/sums.h"
#include "em/phi_terms.h"
#include "transartm/error.h"
#include "transartm/score.h"

namespace transartm {
namespace {

constexpr double kLargestMass = 1e37;
constexpr double kSmallestMass = 1e-37;
// Decay never takes a counter below this share of its topic. EM cannot revive a zero, so a vertex
// that stayed away for some updates would be lost for good.
constexpr double kLeastDecayedShare = 1e-11;

void RequireFiniteSums(const BlockSums& sums, const char* what) {
  for (const std::vector<double>& block : sums) {
    if (!(Sum(block) < kLargestMass)) {
      throw FitError(std::string(what) + " are not finite; the model keeps its last good Phi");
    }
  }
}

void RequireCounts(const BlockSums& mass) {
  if (std::any_of(mass.begin(), mass.end(), [](const auto& sums) { return Sum(sums) > 0; })) return;
  throw FitError(
      "this update would kill every topic: no transaction has a positive weight and probability. "
      "Weaken the sparsing or check the weights. The model keeps its last good state");
}

// Usually the first tile of each block settles it.
void RequireSurvivors(const PhiTerms& terms, const BlockSums& mass, const Layout& layout,
                      RowTasks& rows) {
  const size_t stride = Matrix::StrideFor(layout.num_topics());
  for (BlockId block = 0; block < mass.size(); ++block) {
    const auto has_survivor = [&](const RowTasks::Tile& tile) {
      terms.Apply(tile, tile.second_buffer);
      return std::any_of(tile.second_buffer, tile.second_buffer + tile.rows.size() * stride,
                         [](float value) { return value != 0; });
    };
    if (Sum(mass[block]) > 0 && !rows.Any(block, has_survivor)) {
      throw FitError("the regularizers would kill every topic in " + layout.Describe(block) +
                     ". Weaken the sparsing. The model keeps its last good state");
    }
  }
}

}  // namespace

MStep::MStep(const ModelOptions& options, StateStore& store, ProcessorPool& pool)
    : options_(options),
      store_(store),
      pool_(pool),
      layout_(store.state()->layout),
      rows_(*layout_, pool),
      matrices_(layout_->vocabulary->size(), layout_->num_topics()) {}

std::shared_ptr<Matrix> MStep::ZeroCounters() {
  constexpr size_t kTaskFloats = 1 << 18;
  std::shared_ptr<Matrix> matrix = matrices_.Take();
  const size_t size = matrix->rows() * matrix->stride();
  pool_.Run((size + kTaskFloats - 1) / kTaskFloats, [&](size_t task, size_t) {
    const size_t begin = task * kTaskFloats;
    std::fill_n(matrix->data() + begin, std::min(kTaskFloats, size - begin), 0.f);
  });
  return matrix;
}

BlockSums MStep::Update(std::shared_ptr<Matrix> counters, const Blend& blend) {
  ModelState next = *store_.state();
  const BlockSums mass = BlendInto(*counters, next, blend);
  RequireFiniteSums(mass, "the counters");
  if (!blend.may_empty) RequireCounts(mass);
  next.counts = std::move(counters);
  next.topic_mass = std::make_shared<Matrix>(ToMatrix(mass, layout_->num_topics()));

  std::shared_ptr<Matrix> phi;
  BlockSums sums = mass;
  {
    const PhiTerms terms(options_, next, rows_, pool_);
    if (!terms.empty() && !blend.may_empty) RequireSurvivors(terms, mass, *layout_, rows_);
    // Initial counts are Phi itself, and free nothing. Fresh memory is slow to touch, so do that
    // while the update can still be stopped.
    if (store_.state()->counts == next.phi) phi = ZeroCounters();
    // Publishing the new counts first frees the memory of the old ones for the new Phi.
    store_.Publish(next);
    if (!phi) phi = matrices_.Take();
    if (terms.empty()) {
      Normalise(*next.counts, mass, *phi);
    } else if (terms.only_prior()) {
      // The sums are known beforehand, which saves a round trip through memory.
      for (BlockId block = 0; block < sums.size(); ++block) {
        const auto size = static_cast<double>(layout_->block_rows[block].size());
        for (size_t t = 0; t < layout_->num_topics(); ++t)
          sums[block][t] += size * next.phi_prior[block];
      }
      Normalise(*phi, sums, *phi, &terms);
    } else {
      sums = rows_.ForEachToEnd([&](const RowTasks::Tile& tile) {
        float* out = phi->data(tile.rows.begin);
        terms.Apply(tile, out);
        kernels_.add_column_sums(out, tile.rows.size(), phi->stride(), tile.sums);
      });
      RequireFiniteSums(sums, "the regularizers");
      Normalise(*phi, sums, *phi);
    }
  }
  next.phi = std::move(phi);
  next.num_updates += !blend.partial;
  next.num_online_updates += blend.online;
  next.lineage.forgetting -= std::log(std::max(blend.decay, kSmallestMass));
  store_.Publish(std::move(next));
  return sums;
}

void MStep::Record(const Evaluation& evaluation, uint64_t inferred_with) {
  const std::shared_ptr<const ModelState> state = store_.state();
  HistoryRow row{state->num_updates, inferred_with};
  for (const auto& score : options_.scores) {
    for (auto& value : score->Measure(*state, evaluation)) row.values.push_back(std::move(value));
  }
  store_.Record(std::move(row));
}

BlockSums MStep::BlendInto(Matrix& counters, const ModelState& old, const Blend& blend) {
  const size_t stride = counters.stride();
  const std::vector<float> weight(stride, static_cast<float>(blend.weight));
  const std::vector<float> decay(stride, static_cast<float>(blend.decay));
  const float least =
      blend.decay < 1 && old.phi_prior.empty() && !blend.may_empty ? kLeastDecayedShare : 0;
  return rows_.ForEach([&](const RowTasks::Tile& tile) {
    float* values = counters.data(tile.rows.begin);
    const size_t rows = tile.rows.size();
    if (blend.weight != 1) kernels_.scale_and_clip(values, weight.data(), 0, rows, stride, values);
    if (blend.decay != 0) {
      kernels_.add_scaled(values, decay.data(), old.counts->data(tile.rows.begin), rows, stride,
                          values);
      const float* mass = old.topic_mass->data(tile.block);
      for (float* row = values; least > 0 && row < values + rows * stride; row += stride) {
        for (size_t t = 0; t < stride; ++t) row[t] = std::max(row[t], least * mass[t]);
      }
    }
    kernels_.add_column_sums(values, rows, stride, tile.sums);
  });
}

void MStep::Normalise(const Matrix& values, const BlockSums& sums, Matrix& phi,
                      const PhiTerms* terms) {
  Matrix scales(sums.size(), phi.columns());
  for (size_t block = 0; block < sums.size(); ++block) {
    for (size_t t = 0; t < phi.columns(); ++t) {
      const double sum = sums[block][t];
      scales[block][t] = sum > kSmallestMass ? static_cast<float>(1 / sum) : 0;
    }
  }
  rows_.ForEachToEnd([&](const RowTasks::Tile& tile) {
    if (terms) terms->Apply(tile, phi.data(tile.rows.begin));
    kernels_.scale_and_clip(values.data(tile.rows.begin), scales.data(tile.block),
                            kSmallestProbability, tile.rows.size(), phi.stride(),
                            phi.data(tile.rows.begin));
  });
}

}  // namespace transartm
