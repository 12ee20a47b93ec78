#include "model/layouts.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/text.h"
#include "em/row_tasks.h"
#include "em/vertex_map.h"
#include "simd/kernels.h"
#include "transartm/error.h"

namespace transartm {
namespace {

Block ModelBlock(const Layout& layout, const Block& block) {
  return {layout.shared_phi ? "" : block.type, block.modality};
}

bool HasConsecutiveBlocks(const Vocabulary& vocabulary) {
  for (VertexId vertex = 1; vertex < vocabulary.size(); ++vertex) {
    if (vocabulary.block_of(vertex) < vocabulary.block_of(vertex - 1)) return false;
  }
  return true;
}

void CopyBlock(const Layout& from, BlockId block, Vocabulary& to) {
  for (size_t row = from.block_rows[block].begin; row < from.block_rows[block].end; ++row) {
    to.Add(block, from.vocabulary->name(static_cast<VertexId>(row)));
  }
}

// What the model already knows wins.
Metadata Merged(const Layout& layout, const Metadata& news) {
  if (layout.vocabulary->size() == 0) return news;
  Metadata merged = *layout.metadata;
  merged.attributes.insert(news.attributes.begin(), news.attributes.end());
  for (const auto& [modality, info] : news.modalities) {
    merged.modalities.try_emplace(modality, info)
        .first->second.display_names.insert(info.display_names.begin(), info.display_names.end());
  }
  return merged;
}

std::string DtypeOf(const Metadata& metadata, const std::string& modality) {
  const auto found = metadata.modalities.find(modality);
  return found == metadata.modalities.end() ? "" : found->second.dtype;
}

void SetDtype(Layout& layout, const std::string& modality, const std::string& dtype) {
  if (DtypeOf(*layout.metadata, modality) == dtype) return;
  Metadata metadata = *layout.metadata;
  metadata.modalities[modality].dtype = dtype;
  layout.metadata = std::make_shared<Metadata>(std::move(metadata));
}

// Ids of two types can be given back only as text.
void AdmitDtype(Layout& layout, const Layout& old, const std::string& modality,
                const std::string& dtype) {
  const std::vector<std::string> known = old.vocabulary->Modalities();
  const bool is_new = std::find(known.begin(), known.end(), modality) == known.end();
  SetDtype(layout, modality, is_new || DtypeOf(*old.metadata, modality) == dtype ? dtype : "");
}

// Leaves columns that already sum to 1 as they are, so that a Phi that is set back keeps its bits.
Matrix Normalised(Matrix phi, std::span<const std::string> vertices) {
  std::vector<double> sums(phi.columns());
  for (size_t row = 0; row < phi.rows(); ++row) {
    for (size_t t = 0; t < phi.columns(); ++t) {
      if (!(phi[row][t] >= 0 && std::isfinite(phi[row][t]))) {
        throw InvalidArgument("phi must be finite and not negative, but has " +
                              FormatNumber(phi[row][t]) + " for " + Quote(vertices[row]));
      }
      sums[t] += phi[row][t];
    }
  }
  if (std::all_of(sums.begin(), sums.end(), [](double sum) { return sum == 0; })) {
    throw InvalidArgument("phi has no positive entry");
  }
  for (double& sum : sums) sum = sum == 0 || std::abs(sum - 1) < 1e-5 ? 1 : sum;
  for (size_t row = 0; row < phi.rows(); ++row) {
    for (size_t t = 0; t < phi.columns(); ++t) {
      const auto value = static_cast<float>(phi[row][t] / sums[t]);
      phi[row][t] = value < kSmallestProbability ? 0 : value;
    }
  }
  return phi;
}

// Gives `layout` the vertices of `old`, and appends each new one to its block.
void AddVertices(const Layout& old, const Vocabulary& news, const Metadata& metadata,
                 Layout& layout) {
  auto vocabulary = std::make_shared<Vocabulary>();
  for (const Block& block : old.vocabulary->blocks()) vocabulary->AddBlock(block);
  std::vector<BlockId> targets;
  for (const Block& block : news.blocks()) {
    targets.push_back(vocabulary->AddBlock(ModelBlock(old, block)));
  }
  std::vector<std::vector<VertexId>> members(vocabulary->blocks().size());
  for (VertexId vertex = 0; vertex < news.size(); ++vertex) {
    members[targets[news.block_of(vertex)]].push_back(vertex);
  }
  for (BlockId block = 0; block < members.size(); ++block) {
    if (block < old.block_rows.size()) CopyBlock(old, block, *vocabulary);
    const size_t size_before = vocabulary->size();
    for (const VertexId vertex : members[block]) vocabulary->Add(block, news.name(vertex));
    if (vocabulary->size() > size_before) {
      const std::string& modality = vocabulary->blocks()[block].modality;
      AdmitDtype(layout, old, modality, DtypeOf(metadata, modality));
    }
  }
  SetVocabulary(layout, std::move(vocabulary));
}

}  // namespace

void SetVocabulary(Layout& layout, std::shared_ptr<const Vocabulary> vocabulary) {
  layout.block_rows = BlockRows(*vocabulary);
  layout.vocabulary = std::move(vocabulary);
}

BlockSums ColumnSums(const Matrix& values, std::span<const RowRange> block_rows) {
  BlockSums sums;
  for (const RowRange rows : block_rows) {
    simd::ActiveKernels().matrix.add_column_sums(values.data(rows.begin), rows.size(),
                                                 values.stride(),
                                                 sums.emplace_back(values.stride()).data());
  }
  return sums;
}

Matrix ColumnSums(const Matrix& values, const Layout& layout) {
  return ToMatrix(ColumnSums(values, layout.block_rows), values.columns());
}

ModelState EmptyState(const ModelOptions& options) {
  const auto nothing = std::make_shared<Matrix>(0, options.num_topics);
  return {std::make_shared<Layout>(Layout{.topic_names = options.topic_names,
                                          .topic_groups = options.topic_groups,
                                          .shared_phi = options.shared_phi}),
          nothing, nothing, nothing};
}

std::vector<RowRange> BlockRows(const Vocabulary& vocabulary) {
  std::vector<RowRange> rows(vocabulary.blocks().size());
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    RowRange& range = rows[vocabulary.block_of(vertex)];
    if (range.size() == 0) range.begin = vertex;
    range.end = vertex + 1;
  }
  return rows;
}

Layout Acquainted(Layout layout, const Collection& data) {
  const std::vector<Block>& blocks = data.vocabulary().blocks();
  for (BlockId block = 0; block < blocks.size(); ++block) {
    layout.transaction_types.insert(blocks[block].type);
    if (data.statistics().single_weights[block] > 0) {
      layout.single_modalities.insert(blocks[block].modality);
    }
  }
  layout.metadata = std::make_shared<Metadata>(Merged(layout, data.metadata()));
  return layout;
}

Layout Extended(const Layout& old, const Collection& data) {
  Layout layout = Acquainted(old, data);
  const Vocabulary& news = data.vocabulary();
  if (old.vocabulary->blocks().empty() && !old.shared_phi && HasConsecutiveBlocks(news)) {
    SetVocabulary(layout, data.shared_vocabulary());
    return layout;
  }
  AddVertices(old, news, data.metadata(), layout);
  return layout;
}

Layout Joined(const Layout& own, const Layout& other) {
  Layout layout = own;
  layout.unseen.clear();
  layout.transaction_types.insert(other.transaction_types.begin(), other.transaction_types.end());
  layout.single_modalities.insert(other.single_modalities.begin(), other.single_modalities.end());
  layout.metadata = std::make_shared<Metadata>(Merged(own, *other.metadata));
  AddVertices(own, *other.vocabulary, *other.metadata, layout);
  return layout;
}

void NoteUnseen(const Layout& old, const Collection& data, Layout& layout) {
  layout.unseen.clear();
  if (old.unseen.empty() && layout.vocabulary == old.vocabulary) return;
  std::vector<bool> occurs(layout.vocabulary->size());
  const VertexMap vertices(layout, {}, data);
  for (const uint32_t row : vertices.rows()) {
    if (row != simd::kUnknownRow) occurs[row] = true;
  }
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    const RowRange old_rows = block < old.block_rows.size() ? old.block_rows[block] : RowRange{};
    for (uint32_t position = 0; position < layout.block_rows[block].size(); ++position) {
      if (!occurs[layout.block_rows[block].begin + position] &&
          (position >= old_rows.size() || old.IsUnseen(old_rows.begin + position))) {
        layout.unseen[block].push_back(position);
      }
    }
  }
}

ModelState WithAllSeen(ModelState state) {
  if (state.layout->unseen.empty()) return state;
  Layout layout = *state.layout;
  layout.unseen.clear();
  state.layout = std::make_shared<Layout>(std::move(layout));
  return state;
}

ModelState WithLayout(const ModelState& state, Layout new_layout, uint64_t seed,
                      ProcessorPool& pool) {
  ModelState next = state;
  const Layout& layout = *(next.layout = std::make_shared<Layout>(std::move(new_layout)));
  const Vocabulary& vocabulary = *layout.vocabulary;
  std::set<size_t> revived;  // by old row
  for (const auto& [block, positions] : state.layout->unseen) {
    for (const uint32_t position : positions) {
      const size_t row = state.layout->block_rows[block].begin + position;
      if (!layout.IsUnseen(layout.block_rows[block].begin + position) &&
          std::ranges::all_of((*state.phi)[row], [](float value) { return value == 0; })) {
        revived.insert(row);
      }
    }
  }
  if (revived.empty() && vocabulary.size() == state.phi->rows() &&
      layout.block_rows.size() == state.layout->block_rows.size()) {
    return next;
  }
  const size_t topics = layout.num_topics();
  std::vector<RowRange> old_rows = state.layout->block_rows;
  old_rows.resize(layout.block_rows.size());
  const auto old_row = [&](BlockId block, size_t row) -> std::optional<size_t> {
    const size_t position = row - layout.block_rows[block].begin;
    const size_t from = old_rows[block].begin + position;
    if (position >= old_rows[block].size() || revived.contains(from)) return std::nullopt;
    return from;
  };
  const simd::MatrixKernels& kernels = simd::ActiveKernels().matrix;

  // The old rows of Phi and the new random ones first, and then the normalisation of both.
  auto phi = std::make_shared<Matrix>(vocabulary.size(), topics);
  RowTasks rows(layout, pool);
  const BlockSums sums = rows.ForEach([&](const RowTasks::Tile& tile) {
    const auto& [type, modality] = vocabulary.blocks()[tile.block];
    const uint64_t block_seed = HashText(HashText(seed, type), modality);
    const float mean = 1 / static_cast<float>(layout.block_rows[tile.block].size());
    for (size_t row = tile.rows.begin; row < tile.rows.end; ++row) {
      if (const std::optional<size_t> from = old_row(tile.block, row)) {
        std::copy_n(state.phi->data(*from), topics, phi->data(row));
        continue;
      }
      const uint64_t row_seed = HashText(block_seed, vocabulary.name(static_cast<VertexId>(row)));
      for (size_t t = 0; t < topics; ++t)
        (*phi)[row][t] = 2 * mean * UnitFloat(Combine(row_seed, t));
    }
    kernels.add_column_sums(phi->data(tile.rows.begin), tile.rows.size(), phi->stride(), tile.sums);
  });
  Matrix scales = ToMatrix(sums, topics);
  for (size_t block = 0; block < scales.rows(); ++block) {
    for (float& scale : scales[block]) scale = scale > 0 ? 1 / scale : 0;
  }
  const auto counts =
      state.phi->empty() ? phi : std::make_shared<Matrix>(vocabulary.size(), topics);
  const BlockSums mass = rows.ForEach([&](const RowTasks::Tile& tile) {
    float* values = phi->data(tile.rows.begin);
    kernels.scale_and_clip(values, scales.data(tile.block), kSmallestProbability, tile.rows.size(),
                           phi->stride(), values);
    for (size_t row = tile.rows.begin; row < tile.rows.end && counts != phi; ++row) {
      const std::optional<size_t> from = old_row(tile.block, row);
      std::copy_n(from ? state.counts->data(*from) : phi->data(row), topics, counts->data(row));
    }
    kernels.add_column_sums(counts->data(tile.rows.begin), tile.rows.size(), phi->stride(),
                            tile.sums);
  });
  next.phi = phi;
  next.counts = counts;
  next.topic_mass = std::make_shared<Matrix>(ToMatrix(mass, topics));
  if (!next.phi_prior.empty()) next.phi_prior.resize(old_rows.size(), next.phi_prior.back());
  return next;
}

ModelState WithBlock(const ModelState& state, const Block& block,
                     std::span<const std::string> vertices, const Matrix& given,
                     const std::string& dtype) {
  const Layout& old = *state.layout;
  if (given.rows() != vertices.size() || given.columns() != old.num_topics()) {
    throw InvalidArgument("phi must be " + std::to_string(vertices.size()) + " vertices x " +
                          std::to_string(old.num_topics()) + " topics, not " +
                          std::to_string(given.rows()) + " x " + std::to_string(given.columns()));
  }
  const Matrix values = Normalised(given, vertices);

  auto vocabulary = std::make_shared<Vocabulary>();
  for (const Block& known : old.vocabulary->blocks()) vocabulary->AddBlock(known);
  const BlockId target = vocabulary->AddBlock(ModelBlock(old, block));
  bool has_new_vertices = false;
  for (BlockId id = 0; id < vocabulary->blocks().size(); ++id) {
    if (id != target) {
      CopyBlock(old, id, *vocabulary);
      continue;
    }
    for (const std::string& name : vertices) {
      if (vocabulary->Find(id, name)) throw InvalidArgument("phi has two rows for " + Quote(name));
      vocabulary->Add(id, name);
      has_new_vertices |= !old.vocabulary->Find(id, name);
    }
  }
  Layout layout = old;
  SetVocabulary(layout, vocabulary);
  layout.unseen.erase(target);
  if (!block.type.empty()) layout.transaction_types.insert(block.type);
  if (has_new_vertices) AdmitDtype(layout, old, block.modality, dtype);

  const auto assemble = [&](const Matrix& kept) {
    auto matrix = std::make_shared<Matrix>(vocabulary->size(), old.num_topics());
    for (BlockId id = 0; id < layout.block_rows.size(); ++id) {
      const RowRange rows = layout.block_rows[id];
      std::copy_n(id == target ? values.data() : kept.data(old.block_rows[id].begin),
                  rows.size() * matrix->stride(), matrix->data(rows.begin));
    }
    return matrix;
  };
  ModelState next = state;
  next.phi = assemble(*state.phi);
  next.counts = assemble(*state.counts);
  next.num_online_updates = 0;
  if (!next.phi_prior.empty())
    next.phi_prior.resize(layout.block_rows.size(), state.phi_prior.back());
  next.topic_mass = std::make_shared<Matrix>(ColumnSums(*next.counts, layout));
  next.layout = std::make_shared<Layout>(std::move(layout));

  return next;
}

}  // namespace transartm
