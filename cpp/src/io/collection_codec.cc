#include "io/collection_codec.h"

#include <algorithm>
#include <cmath>

#include "base/memory.h"
#include "data/memory_batches.h"
#include "io/checksum.h"
#include "io/vocabulary_codec.h"
#include "transartm/io.h"

namespace transartm {
namespace {

enum BatchField { kContainerIds = 2, kContainerOffsets, kWeights, kEdgeOffsets, kVertices };
enum EntryField { kBytes = 1, kChecksum, kContainers, kEdges };
enum ManifestField {
  kMetadata = 2,
  kOrdered,
  kBatches,
  kEmptyContainers,
  kSingleWeights,
  kJointWeights,
  kVocabulary,
  kVertexOccurrences,
  kVertexWeights,
};

void ReadEntry(wire::Reader message, Manifest& manifest) {
  BatchStamp& stamp = manifest.stamps.emplace_back();
  BatchSize& size = manifest.statistics.batches.emplace_back();
  while (message.Next()) {
    if (message.field() == kBytes) stamp.bytes = message.Varint();
    if (message.field() == kChecksum) stamp.checksum = message.Fixed64();
    if (message.field() == kContainers) size.containers = message.Varint();
    if (message.field() == kEdges) size.edges = message.Varint();
  }
}

void ReadManifestField(const wire::Reader& record, Manifest& manifest, Vocabulary& vocabulary) {
  Statistics& statistics = manifest.statistics;
  switch (record.field()) {
    case kMetadata:
      return ReadMetadata(record.Message(), manifest.metadata);
    case kOrdered:
      manifest.ordered = record.Varint() != 0;
      return;
    case kBatches:
      return ReadEntry(record.Message(), manifest);
    case kEmptyContainers:
      statistics.empty_containers = record.Varint();
      return;
    case kSingleWeights:
      return record.AppendFixed(statistics.single_weights);
    case kJointWeights:
      return record.AppendFixed(statistics.joint_weights);
    case kVocabulary:
      return ReadVocabulary(record.Message(), vocabulary);
    case kVertexOccurrences:
      return record.AppendVarints(statistics.vertex_occurrences);
    case kVertexWeights:
      return record.AppendFixed(statistics.vertex_weights);
  }
}

bool AreWeights(const std::vector<double>& weights, size_t count) {
  return weights.size() == count && std::all_of(weights.begin(), weights.end(), [](double weight) {
           return std::isfinite(weight) && weight >= 0;
         });
}

// Callers size their arrays by the statistics before they see a batch, so each count is held to
// what the bytes of the batches have room for.
void CheckStatistics(const Manifest& manifest) {
  const Statistics& statistics = manifest.statistics;
  const size_t vertices = manifest.vocabulary->size();
  const size_t blocks = manifest.vocabulary->blocks().size();
  bool fits = statistics.vertex_occurrences.size() == vertices &&
              AreWeights(statistics.vertex_weights, vertices) &&
              AreWeights(statistics.single_weights, blocks) &&
              AreWeights(statistics.joint_weights, blocks) &&
              statistics.empty_containers <= statistics.Total().containers;
  uint64_t room = 0;
  for (size_t index = 0; index < manifest.stamps.size(); ++index) {
    const uint64_t numbers = manifest.stamps[index].bytes / sizeof(uint32_t);
    const BatchSize& size = statistics.batches[index];
    fits = fits && size.containers <= numbers && size.edges <= numbers / 2;
    room += numbers;
  }
  for (const uint64_t occurrences : statistics.vertex_occurrences) {
    fits = fits && occurrences <= room;
    room -= occurrences;
  }
  if (!fits) throw InvalidArgument("its statistics do not fit its vocabulary and batches");
}

Batch ReadBatch(wire::Reader message) {
  Batch batch;
  batch.container_offsets.clear();
  while (message.Next()) {
    if (message.field() == kContainerIds) batch.container_ids.push_back(message.Bytes());
    if (message.field() == kContainerOffsets) message.AppendFixed(batch.container_offsets);
    if (message.field() == kWeights) message.AppendFixed(batch.weights);
    if (message.field() == kEdgeOffsets) message.AppendFixed(batch.edge_offsets);
    if (message.field() == kVertices) message.AppendFixed(batch.vertices);
  }
  return batch;
}

}  // namespace

BatchStamp BatchStamp::Of(std::string_view encoded) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION  // no mutation would get past a checksum
  return {encoded.size(), 0};
#endif
  return {encoded.size(), Checksum(encoded)};
}

void WriteManifest(const Manifest& manifest, RecordWriter::Output output, const Monitor& monitor) {
  const Statistics& statistics = manifest.statistics;
  RecordWriter records(kManifestKind, std::move(output), monitor);
  wire::Writer head;
  head.Varint(kFormatVersionField, kFormatVersion);
  head.Message(kMetadata, WriteMetadata(manifest.metadata));
  head.Varint(kOrdered, manifest.ordered);
  for (size_t index = 0; index < manifest.stamps.size(); ++index) {
    wire::Writer entry;
    entry.Varint(kBytes, manifest.stamps[index].bytes);
    entry.Fixed64(kChecksum, manifest.stamps[index].checksum);
    entry.Varint(kContainers, statistics.batches[index].containers);
    entry.Varint(kEdges, statistics.batches[index].edges);
    head.Message(kBatches, entry);
  }
  head.Varint(kEmptyContainers, statistics.empty_containers);
  head.PackedFixed(kSingleWeights, statistics.single_weights);
  head.PackedFixed(kJointWeights, statistics.joint_weights);
  records.Add(head);

  WriteVocabulary(*manifest.vocabulary, kVocabulary, records);
  constexpr size_t kStep = kChunkBytes / sizeof(double);
  for (size_t first = 0; first < manifest.vocabulary->size(); first += kStep) {
    const size_t count = std::min(kStep, manifest.vocabulary->size() - first);
    wire::Writer record;
    record.PackedVarints(kVertexOccurrences, {&statistics.vertex_occurrences[first], count});
    record.PackedFixed(kVertexWeights, std::span(&statistics.vertex_weights[first], count));
    records.Add(record);
  }
  records.Finish();
}

Manifest ReadManifest(RecordReader& records) {
  return Decoding(records.name(), [&] {
    const auto vocabulary = std::make_shared<Vocabulary>();
    Manifest manifest{.vocabulary = vocabulary};
    while (std::optional<wire::Reader> record = records.Next()) {
      while (record->Next()) ReadManifestField(*record, manifest, *vocabulary);
    }
    CheckStatistics(manifest);
    return manifest;
  });
}

Collection AsCollection(Manifest manifest, std::shared_ptr<const BatchSource> source) {
  return {std::move(manifest.vocabulary), std::move(manifest.statistics), std::move(source),
          std::move(manifest.metadata), manifest.ordered};
}

std::string EncodeBatch(const Batch& batch) {
  wire::Writer message;
  message.Reserve(64 + batch.container_ids.total_bytes() + 8 * batch.num_containers() +
                  4 * (batch.num_edges() + batch.edge_offsets.size() + batch.vertices.size()));
  message.Varint(kFormatVersionField, kFormatVersion);
  for (size_t d = 0; d < batch.num_containers(); ++d) {
    message.String(kContainerIds, batch.container_ids[d]);
  }
  message.PackedFixed(kContainerOffsets, batch.container_offsets);
  message.PackedFixed(kWeights, batch.weights);
  message.PackedFixed(kEdgeOffsets, batch.edge_offsets);
  message.PackedFixed(kVertices, batch.vertices);
  return std::move(message).bytes();
}

BatchDecoder::BatchDecoder(const Manifest& manifest)
    : vocabulary_(manifest.vocabulary),
      stamps_(manifest.stamps),
      sizes_(manifest.statistics.batches) {
  const std::vector<uint64_t>& occurrences = manifest.statistics.vertex_occurrences;
  if (std::find(occurrences.begin(), occurrences.end(), 0) == occurrences.end()) return;
  for (const uint64_t count : occurrences) absent_.push_back(count == 0);
}

Batch BatchDecoder::Decode(size_t index, std::string_view bytes, const std::string& name) const {
  if (BatchStamp::Of(bytes) != stamps_[index]) {
    RefuseDamaged(name, "its size or checksum is not the one in the manifest");
  }
  return Decoding(name, [&] {
    CheckFormatVersion(wire::Reader(bytes), name);
    Batch batch = ReadBatch(wire::Reader(bytes));
    batch.Validate(*vocabulary_);
    if (BatchSize{batch.num_containers(), batch.num_edges()} != sizes_[index] ||
        (!absent_.empty() && std::any_of(batch.vertices.begin(), batch.vertices.end(),
                                         [&](VertexId vertex) { return absent_[vertex]; }))) {
      throw InvalidArgument("it does not match the statistics in the manifest");
    }
    return batch;
  });
}

// The manifest, then the bytes of each batch.
std::string EncodeCollection(const Collection& data, const Monitor& monitor) {
  RequireMemory(2.0 * (sizeof(float) + sizeof(VertexId)) * data.num_edges(),
                "a copy of the collection as bytes");
  StopCheck stop_check(monitor);
  Manifest manifest{data.shared_vocabulary(), data.statistics(), data.metadata(), data.ordered()};
  std::string bytes;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    stop_check();
    const std::string batch = EncodeBatch(*data.LoadBatch(index));
    manifest.stamps.push_back(BatchStamp::Of(batch));
    bytes += batch;
  }
  std::string head;
  WriteManifest(manifest, [&](std::string_view part) { head += part; }, monitor);
  bytes.insert(0, head);
  return bytes;
}

Collection DecodeCollection(std::string_view bytes, const Monitor& monitor) {
  RecordReader records(kManifestKind, "the encoded collection", bytes, monitor);
  Manifest manifest = ReadManifest(records);
  bytes.remove_prefix(bytes.size() - records.remaining());
  const BatchDecoder decoder(manifest);
  StopCheck stop_check(monitor);
  std::vector<std::shared_ptr<const Batch>> batches;
  for (size_t index = 0; index < manifest.stamps.size(); ++index) {
    stop_check();
    const std::string_view batch = bytes.substr(0, decoder.stamp(index).bytes);
    batches.push_back(std::make_shared<Batch>(decoder.Decode(index, batch, records.name())));
    bytes.remove_prefix(batch.size());
  }
  if (!bytes.empty()) RefuseDamaged(records.name(), "it goes on after its end");
  return AsCollection(std::move(manifest), std::make_shared<MemoryBatches>(std::move(batches)));
}

}  // namespace transartm
