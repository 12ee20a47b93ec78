#include <algorithm>
#include <charconv>

#include "base/stop_check.h"
#include "io/file.h"
#include "io/wire.h"
#include "transartm/bigartm/batches.h"

namespace transartm::bigartm {
namespace {

constexpr uint32_t kUnlisted = ~uint32_t{0};

class BatchEncoder {
 public:
  BatchEncoder(const Collection& data, std::span<const std::string> modalities)
      : vocabulary_(data.vocabulary()),
        types_(vocabulary_.Types()),
        numbered_(data.metadata().container_dtype.find("int") != std::string::npos) {
    Vocabulary pooled;
    for (VertexId vertex = 0; vertex < vocabulary_.size(); ++vertex) {
      const std::string& modality = vocabulary_.blocks()[vocabulary_.block_of(vertex)].modality;
      const bool is_kept = modalities.empty() || std::ranges::count(modalities, modality) > 0;
      token_of_.push_back(
          is_kept ? pooled.Add(pooled.AddBlock({"", modality}), vocabulary_.name(vertex))
                  : kUnlisted);
    }
    place_.assign(pooled.size(), kUnlisted);
    for (const Block& block : vocabulary_.blocks()) {
      type_of_.push_back(std::ranges::find(types_, block.type) - types_.begin());
    }
  }

  std::string Encode(const Batch& batch, const std::string& id) {
    wire::Writer message;
    for (const VertexId vertex : listed_) place_[token_of_[vertex]] = kUnlisted;
    listed_.clear();
    for (size_t d = 0; d < batch.num_containers(); ++d) message.Message(3, Item(batch, d));
    for (const VertexId vertex : listed_) message.String(1, vocabulary_.name(vertex));
    for (const VertexId vertex : listed_) {
      message.String(2, vocabulary_.blocks()[vocabulary_.block_of(vertex)].modality);
    }
    message.String(5, id);
    for (const std::string& type : types_) message.String(6, type);
    return std::move(message).bytes();
  }

 private:
  wire::Writer Item(const Batch& batch, size_t container) {
    std::vector<uint64_t> tokens, starts{0}, types;
    std::vector<float> weights;
    for (size_t x = batch.container_offsets[container]; x < batch.container_offsets[container + 1];
         ++x) {
      for (const VertexId vertex : batch.edge(x)) {
        if (token_of_[vertex] == kUnlisted) continue;
        uint32_t& place = place_[token_of_[vertex]];
        if (place == kUnlisted) {
          place = static_cast<uint32_t>(listed_.size());
          listed_.push_back(vertex);
        }
        tokens.push_back(place);
        weights.push_back(batch.weights[x]);
      }
      if (tokens.size() == starts.back()) continue;
      starts.push_back(tokens.size());
      types.push_back(type_of_[vocabulary_.block_of(batch.edge(x)[0])]);
    }
    const std::string_view title = batch.container_ids[container];
    int32_t id = position_++;
    if (numbered_) std::from_chars(title.data(), title.data() + title.size(), id);
    wire::Writer item;
    item.Varint(1, static_cast<uint64_t>(int64_t{id}));
    item.String(3, title);
    item.PackedVarints(4, tokens);
    item.PackedFixed(5, weights);
    item.PackedVarints(6, starts);
    item.PackedVarints(7, types);
    return item;
  }

  const Vocabulary& vocabulary_;
  std::vector<std::string> types_;
  bool numbered_;
  std::vector<uint32_t> token_of_;  // by vertex: the same for all types
  std::vector<size_t> type_of_;     // by block
  int32_t position_ = 0;
  // The batch's own list of tokens, and each token's place in it.
  std::vector<VertexId> listed_;
  std::vector<uint32_t> place_;
};

}  // namespace

void WriteBatches(const Collection& data, std::span<const std::filesystem::path> paths,
                  std::span<const std::string> ids, std::span<const std::string> modalities,
                  const Monitor& monitor) {
  if (paths.size() != data.num_batches() || ids.size() != paths.size()) {
    throw InvalidArgument("each of the " + std::to_string(data.num_batches()) +
                          " batches needs a path and an id");
  }
  BatchEncoder encoder(data, modalities);
  StopCheck check_stop(monitor);
  for (size_t index = 0; index < paths.size(); ++index) {
    check_stop();
    AtomicFile file(paths[index]);
    file.Write(encoder.Encode(*data.LoadBatch(index), ids[index]));
    file.Commit();
    monitor.Report({"batches", index + 1, paths.size()});
  }
}

}  // namespace transartm::bigartm
