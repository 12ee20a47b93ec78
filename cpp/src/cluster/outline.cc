// Outlines and shards: how a collection is taken apart for a cluster.

#include "cluster/outline.h"

#include <algorithm>

#include "data/merged_metadata.h"
#include "io/batch_folder.h"
#include "transartm/cluster.h"

namespace transartm {
namespace {

std::string Encode(const Manifest& manifest, const Monitor& monitor) {
  std::string bytes;
  WriteManifest(manifest, [&](std::string_view part) { bytes += part; }, monitor);
  return bytes;
}

// Returns the ids that the blocks of `source` have in `target`.
std::vector<BlockId> AddBlocks(const Vocabulary& source, Vocabulary& target) {
  std::vector<BlockId> ids;
  for (const Block& block : source.blocks()) ids.push_back(target.AddBlock(block));
  return ids;
}

template <typename Number>
void AddAt(std::vector<Number>& sums, size_t index, Number value) {
  if (index >= sums.size()) sums.resize(index + 1);
  sums[index] += value;
}

void Append(const Collection& part, Vocabulary& vocabulary, Statistics& statistics) {
  const Statistics& more = part.statistics();
  statistics.batches.insert(statistics.batches.end(), more.batches.begin(), more.batches.end());
  statistics.empty_containers += more.empty_containers;
  const Vocabulary& names = part.vocabulary();
  const std::vector<BlockId> blocks = AddBlocks(names, vocabulary);
  for (BlockId block = 0; block < blocks.size(); ++block) {
    AddAt(statistics.single_weights, blocks[block], more.single_weights[block]);
    AddAt(statistics.joint_weights, blocks[block], more.joint_weights[block]);
  }
  for (VertexId vertex = 0; vertex < names.size(); ++vertex) {
    const VertexId id = vocabulary.Add(blocks[names.block_of(vertex)], names.name(vertex));
    AddAt(statistics.vertex_occurrences, id, more.vertex_occurrences[vertex]);
    AddAt(statistics.vertex_weights, id, more.vertex_weights[vertex]);
  }
}

class ReadBatches : public BatchSource {
 public:
  using Read = std::function<std::string(const std::string&)>;

  ReadBatches(const Manifest& manifest, std::string folder, Read read)
      : decoder_(manifest), folder_(std::move(folder)), read_(std::move(read)) {}

  std::shared_ptr<const Batch> Load(size_t index) const override {
    const std::string name = BatchName(index, decoder_.stamp(index).checksum);
    return std::make_shared<Batch>(
        decoder_.Decode(index, read_(name), QuotePath(folder_ + "/" + name)));
  }
  bool in_memory() const override { return false; }

 private:
  BatchDecoder decoder_;
  std::string folder_;
  Read read_;
};

}  // namespace

Manifest DecodeOutline(std::string_view outline, const std::string& name) {
  const Monitor none;
  RecordReader records(kManifestKind, name, outline, none);
  Manifest manifest = ReadManifest(records);
  records.ExpectEnd();
  return manifest;
}

std::string EncodeOutline(const Collection& data, const Monitor& monitor) {
  Manifest manifest{data.shared_vocabulary(), data.statistics(), data.metadata(), data.ordered()};
  if (std::optional<SavedBatches> saved = SavedBatchesOf(data)) manifest.stamps = saved->stamps;
  StopCheck stop_check(monitor);
  for (size_t index = manifest.stamps.size(); index < data.num_batches(); ++index) {
    stop_check();
    manifest.stamps.push_back(BatchStamp::Of(EncodeBatch(*data.LoadBatch(index))));
  }
  return Encode(manifest, monitor);
}

std::string JoinOutlines(std::span<const std::string_view> outlines) {
  if (outlines.empty()) throw InvalidArgument("there are no outlines to join");
  const auto vocabulary = std::make_shared<Vocabulary>();
  Manifest joined{.vocabulary = vocabulary};
  std::vector<Collection> parts;
  for (const std::string_view outline : outlines) {
    Manifest part = DecodeOutline(outline, "an outline");
    joined.stamps.insert(joined.stamps.end(), part.stamps.begin(), part.stamps.end());
    Append(parts.emplace_back(AsCollection(std::move(part), nullptr)), *vocabulary,
           joined.statistics);
  }
  joined.metadata = MergedMetadata(parts);
  joined.ordered = std::ranges::all_of(parts, &Collection::ordered);
  return Encode(joined, {});
}

std::string_view OutlineFileName() { return kManifestName; }

std::optional<std::filesystem::path> FolderOf(const Collection& data) {
  const std::optional<SavedBatches> saved = SavedBatchesOf(data);
  return saved ? std::optional(saved->folder) : std::nullopt;
}

Collection OpenOutline(std::string_view outline, const std::string& folder,
                       std::function<std::string(const std::string&)> read) {
  Manifest manifest = DecodeOutline(outline, QuotePath(folder + "/" + kManifestName));
  auto batches = std::make_shared<ReadBatches>(manifest, folder, std::move(read));
  return AsCollection(std::move(manifest), std::move(batches));
}

Collection MakeShard(std::span<const BatchChoice> choices, const Monitor& monitor) {
  constexpr VertexId kNotMet = UINT32_MAX;
  StopCheck stop_check(monitor);
  const auto vocabulary = std::make_shared<Vocabulary>();
  std::vector<std::shared_ptr<const Batch>> batches;
  bool ordered = true;
  for (const auto& [data, indices] : choices) {
    ordered &= data.ordered();
    const Vocabulary& names = data.vocabulary();
    const std::vector<BlockId> blocks = AddBlocks(names, *vocabulary);
    std::vector<VertexId> ids(names.size(), kNotMet);
    for (const size_t index : indices) {
      stop_check();
      auto batch = std::make_shared<Batch>(*data.LoadBatch(index));
      for (VertexId& vertex : batch->vertices) {
        VertexId& id = ids[vertex];
        if (id == kNotMet) id = vocabulary->Add(blocks[names.block_of(vertex)], names.name(vertex));
        vertex = id;
      }
      batches.push_back(std::move(batch));
    }
  }
  return Collection::FromBatches(vocabulary, std::move(batches), {}, ordered);
}

}  // namespace transartm
