#include "recommend/item_regression.h"

#include <algorithm>
#include <utility>

#include "recommend/top_n.h"
#include "simd/kernels.h"
#include "simd/ranking_kernels.h"

namespace transartm::recommend {
namespace {

using simd::kPanelItems;
using simd::kPanelQueries;

constexpr size_t kMostItems = 2048;
constexpr float kRidge = 500;

void AddMultiple(const float* __restrict from, float factor, size_t size, float* __restrict to) {
  for (size_t i = 0; i < size; ++i) to[i] += factor * from[i];
}

// Gauss-Jordan steps among the kPanelItems rows from `first` on. Returns those rows as panels.
Matrix ReducePivots(Matrix& matrix, size_t first) {
  const size_t size = matrix.rows();
  for (size_t p = first; p < first + kPanelItems; ++p) {
    const float inverse = 1 / std::exchange(matrix[p][p], 1.f);
    for (float& value : matrix[p]) value *= inverse;
    for (size_t row = first; row < first + kPanelItems; ++row) {
      if (row == p) continue;
      AddMultiple(matrix.data(p), -std::exchange(matrix[row][p], 0.f), size, matrix.data(row));
    }
  }
  Matrix panels(size, kPanelItems);
  for (size_t at = 0; at < size; at += kPanelItems) {
    for (size_t k = 0; k < kPanelItems; ++k) {
      std::copy_n(matrix.data(first + k) + at, kPanelItems, panels.data(at + k));
    }
  }
  return panels;
}

// In place, for a positive definite matrix whose size is whole panels.
void Invert(Matrix& matrix, ProcessorPool& pool) {
  const auto multiply = simd::ActiveKernels().ranking.multiply_panel;
  const size_t size = matrix.rows();
  uint32_t pivots[kPanelItems];
  std::iota(pivots, pivots + kPanelItems, 0);
  for (size_t first = 0; first < size; first += kPanelItems) {
    Matrix panels;
    pool.Run(1, [&](size_t, size_t) { panels = ReducePivots(matrix, first); });
    pool.Run(size / kPanelQueries, [&](size_t task, size_t) {
      const size_t row = task * kPanelQueries;
      if (row / kPanelItems == first / kPanelItems) return;
      float factors[kPanelItems][kPanelQueries], products[kPanelQueries][kPanelItems];
      for (size_t k = 0; k < kPanelItems; ++k) {
        for (size_t q = 0; q < kPanelQueries; ++q) {
          factors[k][q] = std::exchange(matrix[row + q][first + k], 0.f);
        }
      }
      for (size_t at = 0; at < size; at += kPanelItems) {
        multiply(panels.data(at), pivots, factors[0], kPanelItems, products[0], kPanelItems);
        for (size_t q = 0; q < kPanelQueries; ++q) {
          AddMultiple(products[q], -1, kPanelItems, matrix.data(row + q) + at);
        }
      }
    });
  }
}

}  // namespace

ItemRegression::ItemRegression(const Rows<uint32_t>& items, std::span<const float> popularity,
                               ProcessorPool& pool)
    : positions_(popularity.size(), kNone) {
  for (const Weighted& item : TopN(popularity, kMostItems)) {
    positions_[item.id] = static_cast<uint32_t>(items_.size());
    items_.push_back(item.id);
  }
  Rows<uint32_t> popular;
  for (size_t d = 0; d < items.size(); ++d, popular.EndRow()) {
    for (const uint32_t item : items[d]) {
      if (positions_[item] != kNone) popular.values.push_back(positions_[item]);
    }
  }
  const size_t size = PaddedItems(items_.size());
  const auto holders = Rows<uint32_t>::Grouped(size, [&](auto add) {
    for (uint32_t d = 0; d < popular.size(); ++d) {
      for (const uint32_t position : popular[d]) add(position, d);
    }
  });
  weights_ = Matrix(size, size);
  pool.Run(size, [&](size_t i, size_t) {
    float* together = weights_.data(i);
    for (const uint32_t d : holders[i]) {
      for (const uint32_t j : popular[d]) ++together[j];
    }
    // It grows with the largest counts, or rounding would outweigh it.
    together[i] += std::max(kRidge, together[i] / 1000);
  });
  Invert(weights_, pool);
  std::vector<float> scales(size);
  for (size_t j = 0; j < size; ++j) scales[j] = -1 / std::exchange(weights_[j][j], 0.f);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) weights_[i][j] *= scales[j];
  }
}

void ItemRegression::Predict(std::span<const uint32_t> history,
                             std::vector<float>& predictions) const {
  predictions.assign(items_.size(), 0);
  for (const uint32_t item : history) {
    if (positions_[item] == kNone) continue;
    AddMultiple(weights_.data(positions_[item]), 1, items_.size(), predictions.data());
  }
  for (float& prediction : predictions) prediction = std::max(0.f, prediction);
}

}  // namespace transartm::recommend
