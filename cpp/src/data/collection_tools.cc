#include "transartm/collection_tools.h"

#include <algorithm>

#include "base/text.h"
#include "data/collection_copier.h"
#include "data/for_each_container.h"
#include "data/merged_metadata.h"

namespace transartm {
namespace {

void MergeInto(Metadata& merged, const Collection& part, const std::vector<std::string>& earlier) {
  const Metadata& other = part.metadata();
  if (merged.container_name != other.container_name) merged.container_name.clear();
  if (merged.container_dtype != other.container_dtype) merged.container_dtype.clear();
  for (const std::string& modality : part.vocabulary().Modalities()) {
    const auto found = other.modalities.find(modality);
    const ModalityInfo info = found == other.modalities.end() ? ModalityInfo() : found->second;
    ModalityInfo& target = merged.modalities[modality];
    const bool is_new = std::ranges::count(earlier, modality) == 0;
    target.dtype = is_new || target.dtype == info.dtype ? info.dtype : "";
    target.display_names.insert(info.display_names.begin(), info.display_names.end());
  }
  std::erase_if(merged.attributes, [&](const auto& attribute) {
    const auto found = other.attributes.find(attribute.first);
    return found == other.attributes.end() || found->second != attribute.second;
  });
}

}  // namespace

Metadata MergedMetadata(std::span<const Collection> parts) {
  Metadata metadata = parts[0].metadata();
  std::vector<std::string> modalities;
  for (const Collection& part : parts) {
    MergeInto(metadata, part, modalities);
    for (const Block& block : part.vocabulary().blocks()) modalities.push_back(block.modality);
  }
  return metadata;
}

Summary Summarize(const Collection& data, const Monitor& monitor) {
  const Vocabulary& vocabulary = data.vocabulary();
  Summary summary;
  summary.blocks.resize(vocabulary.blocks().size());
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    Summary::BlockSize& size = summary.blocks[vocabulary.block_of(vertex)];
    size.vertices += data.statistics().vertex_occurrences[vertex] > 0;
    size.weight += data.statistics().vertex_weights[vertex];
  }
  // By block: the last edge that held it, counting from 1.
  std::vector<uint64_t> last_edge(summary.blocks.size());
  uint64_t edges = 0;
  ForEachContainer(data, monitor, [&](const ContainerView& container) {
    const uint64_t edges_before = edges;
    double& length = summary.lengths.emplace_back();
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      const std::span<const VertexId> edge = container.batch.edge(x);
      ++edges;
      length += container.batch.weights[x];
      summary.longest_transaction = std::max<uint64_t>(summary.longest_transaction, edge.size());
      for (const VertexId vertex : edge) {
        const BlockId block = vocabulary.block_of(vertex);
        summary.blocks[block].containers += last_edge[block] <= edges_before;
        summary.blocks[block].edges += std::exchange(last_edge[block], edges) < edges;
      }
    }
  });
  return summary;
}

std::vector<bool> BlockChoice::Resolve(const Vocabulary& vocabulary) const {
  std::vector<bool> chosen(vocabulary.blocks().size(), true);
  const auto narrow = [&](const std::vector<std::string>& names, const char* parameter,
                          const char* what, const std::vector<std::string>& known,
                          std::string Block::* field) {
    for (const std::string& name : names) IndexOfName(parameter, what, name, known);
    for (BlockId block = 0; block < chosen.size(); ++block) {
      if (std::ranges::count(names, vocabulary.blocks()[block].*field) == 0) chosen[block] = false;
    }
  };
  if (modalities) {
    narrow(*modalities, "modalities", "modality", vocabulary.Modalities(), &Block::modality);
  }
  if (transaction_types) {
    narrow(*transaction_types, "transaction_types", "transaction type", vocabulary.Types(),
           &Block::type);
  }
  return chosen;
}

Collection Filter(const Collection& data, const Selection& selection, Destination destination,
                  const Monitor& monitor) {
  if (selection.containers && selection.containers->size() != data.num_containers()) {
    throw InvalidArgument("containers: the mask has " +
                          std::to_string(selection.containers->size()) + " values for " +
                          std::to_string(data.num_containers()) + " containers");
  }
  const Vocabulary& vocabulary = data.vocabulary();
  const std::vector<bool> blocks = selection.blocks.Resolve(vocabulary);
  CollectionCopier copier(std::move(destination), data.ordered());
  copier.ReadFrom(vocabulary);
  StopCheck stop_check(monitor);
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    stop_check();
    const BlockId block = vocabulary.block_of(vertex);
    if (!blocks[block] ||
        (selection.dictionary && !selection.dictionary->Find(vocabulary.blocks()[block].modality,
                                                             vocabulary.name(vertex)))) {
      copier.LeaveOut(vertex);
    } else if (!selection.containers && data.statistics().vertex_occurrences[vertex] > 0) {
      copier.Number(vertex);  // it is sure to stay, so it can keep its place in the order
    }
  }
  ForEachContainer(data, monitor, [&](const ContainerView& container) {
    if (!selection.containers || (*selection.containers)[container.position]) {
      copier.AddContainer(container);
    }
  });
  Collection result = copier.Finish(data.metadata());
  if (result.num_edges() == 0 && data.num_edges() > 0) {
    monitor.Warn("the filter leaves no transactions at all");
  }
  return result;
}

Collection Concatenate(std::span<const Collection> parts, Destination destination,
                       const Monitor& monitor) {
  if (parts.empty()) throw InvalidArgument("there are no collections to concatenate");
  CollectionCopier copier(std::move(destination), std::ranges::all_of(parts, &Collection::ordered));
  for (const Collection& part : parts) {
    copier.ReadFrom(part.vocabulary());
    ForEachContainer(part, monitor,
                     [&](const ContainerView& container) { copier.AddContainer(container); });
  }
  return copier.Finish(MergedMetadata(parts));
}

}  // namespace transartm
