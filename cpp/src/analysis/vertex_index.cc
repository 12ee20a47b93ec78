#include "analysis/vertex_index.h"

#include <cmath>
#include <utility>

#include "base/memory.h"
#include "base/settings.h"
#include "base/stop_check.h"
#include "data/batch_reader.h"

namespace transartm {

VertexIndex::VertexIndex(const Collection& data, const Monitor& monitor)
    : vocabulary_(data.shared_vocabulary()) {
  RequireRange("the number of containers", static_cast<double>(data.num_containers()), 0,
               UINT32_MAX);
  RequireMemory(2.0 * sizeof(SparseRows::Entry) * static_cast<double>(data.num_edges()),
                "an index of the vertices, which blend=0 does without");
  containers_ = Count(data, monitor);
  std::vector<size_t> frequencies(vocabulary_->size());
  for (const auto& entry : containers_.entries) ++frequencies[entry.column];
  for (const size_t frequency : frequencies) {
    const auto ratio = static_cast<float>(containers_.size()) / static_cast<float>(frequency);
    idf_.push_back(frequency == 0 ? 0 : std::log1p(ratio));
    postings_.offsets.push_back(postings_.offsets.back() + frequency);
  }
  Normalise(containers_);

  StopCheck check_stop(monitor);
  postings_.entries.resize(containers_.entries.size());
  std::vector<size_t> next = postings_.offsets;
  for (uint32_t d = 0; d < containers_.size(); ++d) {
    check_stop();
    for (const auto& [vertex, value] : containers_[d])
      postings_.entries[next[vertex]++] = {d, value};
  }
}

SparseRows VertexIndex::Weigh(const Collection& queries, const Monitor& monitor) const {
  SparseRows rows = Count(queries, monitor);
  Normalise(rows);
  return rows;
}

void VertexIndex::AddCosines(std::span<const SparseRows::Entry> query, float scale,
                             std::span<float> scores) const {
  for (const auto& [vertex, weight] : query) {
    for (const auto& [container, value] : postings_[vertex])
      scores[container] += scale * weight * value;
  }
}

SparseRows VertexIndex::Count(const Collection& data, const Monitor& monitor) const {
  const Vocabulary& own = data.vocabulary();
  std::vector<std::optional<BlockId>> blocks;
  for (const Block& block : own.blocks()) blocks.push_back(vocabulary_->FindBlock(block));
  std::vector<std::optional<VertexId>> indexed(own.size());
  for (VertexId vertex = 0; vertex < own.size(); ++vertex) {
    if (const std::optional<BlockId> block = blocks[own.block_of(vertex)]) {
      indexed[vertex] = vocabulary_->Find(*block, own.name(vertex));
    }
  }

  SparseRows rows;
  std::vector<size_t> places(own.size());  // of each vertex's latest entry, plus one
  StopCheck check_stop(monitor);
  BatchReader reader(data);
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = reader.Read({index});
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      check_stop();
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        for (const VertexId vertex : batch->edge(x)) {
          if (!indexed[vertex]) continue;
          if (places[vertex] <= rows.offsets.back()) {
            rows.entries.push_back({*indexed[vertex], 0});
            places[vertex] = rows.entries.size();
          }
          rows.entries[places[vertex] - 1].value += batch->weights[x];
        }
      }
      rows.offsets.push_back(rows.entries.size());
    }
  }
  return rows;
}

void VertexIndex::Normalise(SparseRows& counts) const {
  for (size_t row = 0; row < counts.size(); ++row) {
    const std::span entries(counts.entries.data() + counts.offsets[row], counts[row].size());
    double squares = 0;
    for (auto& [vertex, value] : entries) {
      value = std::log1p(value) * idf_[vertex];
      squares += double{value} * value;
    }
    if (squares == 0) continue;
    for (auto& entry : entries) entry.value = static_cast<float>(entry.value / std::sqrt(squares));
  }
}

}  // namespace transartm
