#include "recommend/ledger.h"

#include "data/for_each_container.h"
#include "recommend/rows.h"
#include "transartm/error.h"

namespace transartm::recommend {
namespace {

constexpr uint64_t kMostOccurrences = 4'000'000'000;

// The ledger's id for each vertex of the data that occurs.
std::vector<VertexId> AddVertices(const Collection& data, Ledger& ledger, size_t old_occurrences) {
  const Vocabulary& vocabulary = data.vocabulary();
  const std::vector<uint64_t>& occurrences = data.statistics().vertex_occurrences;
  if (std::accumulate(occurrences.begin(), occurrences.end(), uint64_t{old_occurrences}) >
      kMostOccurrences) {
    throw InvalidArgument("a recommender holds at most 4 billion occurrences of vertices");
  }
  std::vector<VertexId> ids(vocabulary.size(), kNone);
  for (VertexId v = 0; v < ids.size(); ++v) {
    if (occurrences[v] == 0) continue;
    const BlockId block = ledger.vertices.AddBlock(vocabulary.blocks()[vocabulary.block_of(v)]);
    ids[v] = ledger.vertices.Add(block, vocabulary.name(v));
  }
  return ids;
}

}  // namespace

void AppendEdge(std::span<const VertexId> vertices, float weight, Batch& batch) {
  batch.vertices.insert(batch.vertices.end(), vertices.begin(), vertices.end());
  batch.edge_offsets.push_back(static_cast<uint32_t>(batch.vertices.size()));
  batch.weights.push_back(weight);
}

Ledger Appended(const Ledger& old, const Collection& data, const Monitor& monitor) {
  Ledger ledger{.vertices = old.vertices, .containers = old.containers};
  ledger.containers.AddBlock({});
  ledger.ordered = old.size() == 0 ? data.ordered() : old.ordered;
  ledger.metadata = old.size() == 0 ? data.metadata() : old.metadata;
  for (const auto& [modality, info] : data.metadata().modalities) {
    ModalityInfo& known = ledger.metadata.modalities.try_emplace(modality, info).first->second;
    known.display_names.insert(info.display_names.begin(), info.display_names.end());
  }
  const std::vector<VertexId> ids = AddVertices(data, ledger, old.edges.vertices.size());

  Batch news{.edge_offsets = {0}};
  std::vector<uint32_t> owners;
  ForEachContainer(data, {.should_stop = monitor.should_stop}, [&](const ContainerView& container) {
    owners.push_back(ledger.containers.Add(0, container.id));
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      AppendEdge(container.batch.edge(x), container.batch.weights[x], news);
    }
    news.container_offsets.push_back(static_cast<uint32_t>(news.num_edges()));
  });
  for (VertexId& vertex : news.vertices) vertex = ids[vertex];

  const auto parts = Rows<uint32_t>::Grouped(ledger.size(), [&](auto add) {
    for (uint32_t part = 0; part < owners.size(); ++part) add(owners[part], part);
  });
  const auto copy = [&](const Batch& from, size_t d) {
    for (size_t x = from.container_offsets[d]; x < from.container_offsets[d + 1]; ++x) {
      AppendEdge(from.edge(x), from.weights[x], ledger.edges);
    }
  };
  StopCheck stop_check(monitor);
  for (size_t d = 0; d < ledger.size(); ++d) {
    stop_check();
    if (d < old.size()) copy(old.edges, d);
    for (const uint32_t part : parts[d]) copy(news, part);
    ledger.edges.container_offsets.push_back(static_cast<uint32_t>(ledger.edges.num_edges()));
  }
  return ledger;
}

}  // namespace transartm::recommend
