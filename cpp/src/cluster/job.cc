#include "cluster/job.h"

#include <algorithm>
#include <numeric>

#include "model/layouts.h"
#include "model/stored_parts.h"

namespace transartm {
namespace {

bool IsUserDefined(const std::shared_ptr<const Regularizer>& regularizer) {
  return StoredSpec(*regularizer).parameters.values().contains("user_defined");
}

bool IsWhole(const MasterModel& for_workers) { return !for_workers.state()->phi->empty(); }

std::shared_ptr<Vocabulary> BlocksOf(const Layout& layout) {
  auto vocabulary = std::make_shared<Vocabulary>();
  for (const Block& block : layout.vocabulary->blocks()) vocabulary->AddBlock(block);
  return vocabulary;
}

std::shared_ptr<const Layout> WithRows(const Layout& layout,
                                       std::shared_ptr<const Vocabulary> vocabulary) {
  return std::make_shared<Layout>(Layout{.topic_names = layout.topic_names,
                                         .topic_groups = layout.topic_groups,
                                         .vocabulary = vocabulary,
                                         .block_rows = BlockRows(*vocabulary),
                                         .shared_phi = layout.shared_phi,
                                         .transaction_types = layout.transaction_types,
                                         .single_modalities = layout.single_modalities});
}

}  // namespace

MasterModel ModelForWorkers(const RemoteModel& model) {
  ModelOptions options = model.options;
  options.scores.clear();
  std::erase_if(options.regularizers, [](const auto& regularizer) {
    return dynamic_cast<const PhiRegularizer*>(regularizer.get()) != nullptr;
  });
  auto state = std::make_shared<ModelState>(model.state);
  if (std::ranges::none_of(options.regularizers, IsUserDefined)) {
    state->layout = WithRows(*state->layout, BlocksOf(*state->layout));
    state->phi = std::make_shared<Matrix>(0, state->num_topics());
  }
  state->counts = state->phi;  // a stored model must have some
  return {std::move(options), std::move(state)};
}

void PackShardRows(const Matrix& values, const MasterModel& for_workers, const VertexMap& vertices,
                   std::span<const VertexId> vertex_ids, Packer& packer) {
  std::vector<uint32_t> rows;
  std::vector<VertexId> namers;  // for each of them, a vertex of the shard that has its name
  if (IsWhole(for_workers)) {
    rows.resize(values.rows());
    std::iota(rows.begin(), rows.end(), 0);
  } else {
    constexpr VertexId kUnused = UINT32_MAX;
    std::vector<VertexId> by_row(values.rows(), kUnused);
    for (VertexId vertex = 0; vertex < vertex_ids.size(); ++vertex) {
      const uint32_t row = vertices.rows()[vertex_ids[vertex]];
      if (row != simd::kUnknownRow) by_row[row] = vertex;
    }
    for (uint32_t row = 0; row < by_row.size(); ++row) {
      if (by_row[row] == kUnused) continue;
      rows.push_back(row);
      namers.push_back(by_row[row]);
    }
  }
  packer.PutAll(rows);
  packer.PutAll(namers);
  packer.PutRows(rows.size(), values.columns(), [&](size_t i) { return values.data(rows[i]); });
}

ShardModel::ShardModel(const MasterModel& for_workers, const Collection& shard, Unpacker& unpacker)
    : rows(unpacker.TakeAll<uint32_t>()), state(*for_workers.state()) {
  const auto namers = unpacker.TakeAll<VertexId>();
  values = std::make_shared<Matrix>(unpacker.TakeRows(rows.size(), state.num_topics()).ToMatrix());
  if (!IsWhole(for_workers)) {
    const Vocabulary& names = shard.vocabulary();
    std::vector<std::optional<BlockId>> blocks;
    for (const Block& block : names.blocks()) blocks.push_back(state.layout->BlockFor(block));
    const std::shared_ptr<Vocabulary> vocabulary = BlocksOf(*state.layout);
    for (const VertexId vertex : namers) {
      RequireSoundMessage(vertex < names.size() && blocks[names.block_of(vertex)]);
      vocabulary->Add(*blocks[names.block_of(vertex)], names.name(vertex));
    }
    state.layout = WithRows(*state.layout, vocabulary);
  }
  RequireSoundMessage(state.layout->vocabulary->size() == rows.size());
  state.phi = values;
  state.counts = nullptr;
}

}  // namespace transartm
