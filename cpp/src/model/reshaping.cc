#include "model/reshaping.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/memory.h"
#include "base/sums.h"
#include "em/vertex_map.h"
#include "model/checks.h"
#include "model/layouts.h"
#include "simd/kernels.h"

namespace transartm {
namespace {

// Observations of a block as a whole that are added to a seed, so that it rules out no vertex.
constexpr double kSeedSmoothing = 20;
// One place in this many goes first to the vertices of the latest data.
constexpr size_t kPlacesPerNewcomer = 5;

std::shared_ptr<Matrix> Widened(const Matrix& old, const Matrix& columns) {
  auto matrix = std::make_shared<Matrix>(old.rows(), old.columns() + columns.columns());
  for (size_t row = 0; row < old.rows(); ++row) {
    std::ranges::copy(columns[row], std::ranges::copy(old[row], matrix->data(row)).out);
  }
  return matrix;
}

// The rows of a block that stay, in their order.
std::vector<size_t> KeptRows(const ModelState& state, RowRange range, size_t most,
                             const std::vector<bool>& in_data) {
  std::vector<size_t> rows(range.size());
  std::iota(rows.begin(), rows.end(), range.begin);
  if (rows.size() <= most) return rows;
  std::vector<double> counts;
  for (const size_t row : rows) {
    counts.push_back(state.layout->IsUnseen(row) ? -1 : Sum((*state.counts)[row]));
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [&](size_t row) { return counts[row - range.begin]; });
  std::stable_partition(rows.begin() + (most - most / kPlacesPerNewcomer), rows.end(),
                        [&](size_t row) { return in_data[row]; });
  rows.resize(most);
  std::ranges::sort(rows);
  return rows;
}

Metadata WithoutLostNames(Metadata metadata, const Vocabulary& vocabulary) {
  for (auto& [modality, info] : metadata.modalities) {
    std::erase_if(info.display_names, [&, &modality = modality](const auto& entry) {
      for (BlockId block = 0; block < vocabulary.blocks().size(); ++block) {
        if (vocabulary.blocks()[block].modality == modality &&
            vocabulary.Find(block, entry.first)) {
          return false;
        }
      }
      return true;
    });
  }
  return metadata;
}

}  // namespace

ModelOptions WithTopicNames(ModelOptions options, std::span<const std::string> names) {
  std::set<std::string> taken(options.topic_names.begin(), options.topic_names.end());
  taken.insert(names.begin(), names.end());
  for (std::string name : names) {
    for (size_t number = options.topic_names.size(); name.empty(); ++number) {
      const std::string numbered = "topic_" + std::to_string(number);
      if (taken.insert(numbered).second) name = numbered;
    }
    options.topic_names.push_back(std::move(name));
  }
  return Completed(std::move(options));
}

ModelState WithTopics(const ModelState& state, const ModelOptions& options, const Collection& data,
                      std::span<const TopicSeed> seeds) {
  Layout layout = *state.layout;
  layout.topic_names = options.topic_names;
  RequireMemory(2.0 * static_cast<double>(Matrix::BytesFor(state.phi->rows(), options.num_topics)),
                "adding topics");
  Matrix columns(state.phi->rows(), seeds.size());
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    const RowRange rows = layout.block_rows[block];
    const double mass = Sum((*state.topic_mass)[block]);
    for (size_t row = rows.begin; row < rows.end && mass > 0; ++row) {
      std::ranges::fill(columns[row],
                        static_cast<float>(kSeedSmoothing * Sum((*state.counts)[row]) / mass));
    }
  }
  const VertexMap vertices(layout, options, data);
  for (VertexId vertex = 0; vertex < vertices.rows().size(); ++vertex) {
    const uint32_t row = vertices.rows()[vertex];
    for (size_t t = 0; t < seeds.size() && row != simd::kUnknownRow; ++t) {
      columns[row][t] += static_cast<float>(seeds[t][vertex]);
    }
  }
  NormaliseBlocks(layout, columns);

  ModelState next = state;
  next.phi = Widened(*state.phi, columns);
  next.counts = Widened(*state.counts, columns);
  next.topic_mass = std::make_shared<Matrix>(ColumnSums(*next.counts, layout));
  next.layout = std::make_shared<Layout>(std::move(layout));
  ExtendThetaPrior(next);
  return next;
}

ModelState WithVertexCap(const ModelState& state, size_t max_vertices, const Collection& data,
                         ProcessorPool& pool) {
  const Layout& old = *state.layout;
  if (std::ranges::all_of(old.block_rows,
                          [&](RowRange rows) { return rows.size() <= max_vertices; })) {
    return state;
  }
  std::vector<bool> in_data(state.phi->rows());
  const VertexMap vertices(old, {}, data);
  for (const uint32_t row : vertices.rows()) {
    if (row != simd::kUnknownRow) in_data[row] = true;
  }
  Layout layout = old;
  layout.unseen.clear();
  auto vocabulary = std::make_shared<Vocabulary>();
  std::vector<size_t> sources;
  for (BlockId block = 0; block < old.block_rows.size(); ++block) {
    pool.CheckStop();
    vocabulary->AddBlock(old.vocabulary->blocks()[block]);
    uint32_t position = 0;
    for (const size_t row : KeptRows(state, old.block_rows[block], max_vertices, in_data)) {
      vocabulary->Add(block, old.vocabulary->name(row));
      if (old.IsUnseen(row)) layout.unseen[block].push_back(position);
      sources.push_back(row);
      ++position;
    }
  }
  layout.metadata = std::make_shared<Metadata>(WithoutLostNames(*old.metadata, *vocabulary));
  SetVocabulary(layout, std::move(vocabulary));

  const auto kept_of = [&](const Matrix& whole) {
    pool.CheckStop();
    auto matrix = std::make_shared<Matrix>(sources.size(), whole.columns());
    for (size_t row = 0; row < sources.size(); ++row) {
      std::ranges::copy(whole[sources[row]], matrix->data(row));
    }
    return matrix;
  };
  ModelState next = state;
  const std::shared_ptr<Matrix> phi = kept_of(*state.phi);
  NormaliseBlocks(layout, *phi);
  next.phi = phi;
  next.counts = kept_of(*state.counts);
  next.topic_mass = std::make_shared<Matrix>(ColumnSums(*next.counts, layout));
  next.layout = std::make_shared<Layout>(std::move(layout));
  return next;
}

void NormaliseBlocks(const Layout& layout, Matrix& values) {
  Matrix scales = ColumnSums(values, layout);
  for (BlockId block = 0; block < scales.rows(); ++block) {
    for (float& scale : scales[block]) scale = scale > 1e-37f ? 1 / scale : 0;
    const RowRange rows = layout.block_rows[block];
    simd::ActiveKernels().matrix.scale_and_clip(values.data(rows.begin), scales.data(block),
                                                kSmallestProbability, rows.size(), values.stride(),
                                                values.data(rows.begin));
  }
}

void ExtendThetaPrior(ModelState& state) {
  std::vector<float>& prior = state.theta_prior;
  if (!prior.empty()) {
    prior.resize(state.num_topics(),
                 static_cast<float>(Sum(prior) / static_cast<double>(prior.size())));
  }
}

}  // namespace transartm
