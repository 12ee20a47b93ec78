#include "transartm/overview.h"

#include <numeric>

#include "analysis/block_shares.h"
#include "analysis/leaders.h"
#include "base/stop_check.h"
#include "interfaces/vertex_topics.h"
#include "simd/kernels.h"

namespace transartm {
namespace {

double BlockMass(const ModelState& model, BlockId block) {
  const std::span<const float> mass = (*model.topic_mass)[block];
  return std::accumulate(mass.begin(), mass.end(), 0.0);
}

}  // namespace

RowRange RowsOf(const ModelState& model, BlockId block) {
  if (block >= model.layout->block_rows.size()) {
    throw InvalidArgument("the model has no block " + std::to_string(block));
  }
  return model.layout->block_rows[block];
}

std::vector<float> BlockShares(const ModelState& model, BlockId block, const Monitor& monitor) {
  const RowRange rows = RowsOf(model, block);
  const double total = BlockMass(model, block);
  const size_t topics = model.num_topics();
  Matrix weights(1, topics);
  for (size_t t = 0; t < topics; ++t) {
    weights[0][t] = static_cast<float>(total > 0 ? (*model.topic_mass)[block][t] / total
                                                 : 1 / static_cast<double>(topics));
  }
  const auto dot = simd::ActiveKernels().matrix.dot;
  std::vector<float> shares(rows.size());
  StopCheck check_stop(monitor);
  for (size_t i = 0; i < shares.size(); ++i) {
    check_stop();
    shares[i] = dot(model.phi->data(rows.begin + i), weights.data(), weights.stride());
  }
  return shares;
}

BlockId MainBlock(const ModelState& model, std::string_view modality,
                  std::string_view transaction_type, std::string_view time_modality) {
  Scope scope;
  if (!modality.empty()) scope.modalities.emplace_back(modality);
  if (!transaction_type.empty()) scope.transaction_types.emplace_back(transaction_type);
  std::vector<BlockId> blocks = model.layout->Blocks(scope, "the main block");
  const auto is_time = [&](BlockId block) {
    return model.layout->vocabulary->blocks()[block].modality == time_modality;
  };
  if (!std::ranges::all_of(blocks, is_time)) std::erase_if(blocks, is_time);
  double heaviest = 0;
  for (const BlockId block : blocks) heaviest = std::max(heaviest, BlockMass(model, block));
  return *std::ranges::find_if(
      blocks, [&](BlockId block) { return BlockMass(model, block) >= heaviest / 2; });
}

std::vector<float> VertexShares(const ModelState& model, const Monitor& monitor) {
  std::vector<float> shares(model.phi->rows());
  for (BlockId block = 0; block < model.layout->block_rows.size(); ++block) {
    std::ranges::copy(BlockShares(model, block, monitor),
                      shares.data() + model.layout->block_rows[block].begin);
  }
  return shares;
}

std::vector<Hit> TopicsOfVertices(const ModelState& model, std::span<const VertexId> vertices,
                                  size_t count, const Monitor& monitor) {
  std::vector<Hit> hits;
  std::vector<double> shares(model.num_topics());
  StopCheck check_stop(monitor);
  for (size_t query = 0; query < vertices.size(); ++query) {
    check_stop();
    const VertexId vertex = vertices[query];
    if (vertex >= model.phi->rows()) {
      throw InvalidArgument("the model has no vertex " + std::to_string(vertex));
    }
    TopicsOfVertex(model, model.layout->vocabulary->block_of(vertex), vertex, shares);
    const Leaders<size_t> best = Largest(std::span(shares), count);
    for (const auto& [share, topic] : best.entries()) hits.push_back({query, topic, share});
  }
  return hits;
}

}  // namespace transartm
