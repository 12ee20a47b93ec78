#include "io/vocabulary_codec.h"

#include <map>
#include <vector>

#include "base/text.h"

namespace transartm {
namespace {

enum BlockField { kType = 1, kModality };
enum VocabularyField { kBlocks = 1, kNames, kVertexBlocks };
enum ModalityField { kDtype = 1, kDisplayNames };
enum MetadataField { kContainerName = 1, kContainerDtype, kModalities, kAttributes };

using TextMap = std::map<std::string, std::string>;

void WriteTextMap(const TextMap& map, uint32_t field, wire::Writer& message) {
  for (const auto& [key, value] : map) {
    message.Message(field, wire::WriteMapEntry(key, wire::Text(value)));
  }
}

void ReadTextEntry(wire::Reader entry, TextMap& map) {
  auto [key, value] = wire::ReadMapEntry(entry);
  map.insert_or_assign(map.end(), std::move(key), wire::Text(value));
}

void ReadBlock(wire::Reader message, Vocabulary& vocabulary) {
  Block block;
  while (message.Next()) {
    if (message.field() == kType) block.type = message.String();
    if (message.field() == kModality) block.modality = message.String();
  }
  if (vocabulary.FindBlock(block)) throw InvalidArgument("a block is listed twice");
  vocabulary.AddBlock(block);
}

ModalityInfo ReadModality(wire::Reader message) {
  ModalityInfo info;
  while (message.Next()) {
    if (message.field() == kDtype) info.dtype = message.String();
    if (message.field() == kDisplayNames) ReadTextEntry(message.Message(), info.display_names);
  }
  return info;
}

}  // namespace

void WriteVocabulary(const Vocabulary& vocabulary, uint32_t field, RecordWriter& records) {
  wire::Writer part;
  for (const Block& block : vocabulary.blocks()) {
    wire::Writer message;
    message.String(kType, block.type);
    message.String(kModality, block.modality);
    part.Message(kBlocks, message);
  }
  VertexId vertex = 0;
  do {
    std::vector<uint64_t> blocks;
    for (; vertex < vocabulary.size() && part.bytes().size() < kChunkBytes; ++vertex) {
      part.Bytes(kNames, vocabulary.name(vertex));
      blocks.push_back(vocabulary.block_of(vertex));
    }
    part.PackedVarints(kVertexBlocks, blocks);
    wire::Writer record;
    record.Message(field, part);
    records.Add(record);
    part = {};
  } while (vertex < vocabulary.size());
}

void ReadVocabulary(wire::Reader message, Vocabulary& vocabulary) {
  std::vector<std::string_view> names;
  std::vector<uint64_t> blocks;
  while (message.Next()) {
    if (message.field() == kBlocks) ReadBlock(message.Message(), vocabulary);
    if (message.field() == kNames) names.push_back(message.Bytes());
    if (message.field() == kVertexBlocks) message.AppendVarints(blocks);
  }
  if (names.size() != blocks.size()) throw InvalidArgument("not every vertex has one block");
  for (size_t i = 0; i < names.size(); ++i) {
    if (blocks[i] >= vocabulary.blocks().size()) {
      throw InvalidArgument("the vertex " + Quote(names[i]) + " is in an unknown block");
    }
    const size_t next = vocabulary.size();
    if (vocabulary.Add(static_cast<BlockId>(blocks[i]), names[i]) != next) {
      throw InvalidArgument("the vertex " + Quote(names[i]) + " is listed twice");
    }
  }
}

wire::Writer WriteMetadata(const Metadata& metadata) {
  wire::Writer message;
  message.String(kContainerName, metadata.container_name);
  message.String(kContainerDtype, metadata.container_dtype);
  for (const auto& [name, info] : metadata.modalities) {
    wire::Writer modality;
    modality.String(kDtype, info.dtype);
    WriteTextMap(info.display_names, kDisplayNames, modality);
    message.Message(kModalities, wire::WriteMapEntry(name, modality.bytes()));
  }
  WriteTextMap(metadata.attributes, kAttributes, message);
  return message;
}

void ReadMetadata(wire::Reader message, Metadata& metadata) {
  while (message.Next()) {
    if (message.field() == kContainerName) metadata.container_name = message.String();
    if (message.field() == kContainerDtype) metadata.container_dtype = message.String();
    if (message.field() == kAttributes) ReadTextEntry(message.Message(), metadata.attributes);
    if (message.field() == kModalities) {
      const auto [name, info] = wire::ReadMapEntry(message.Message());
      metadata.modalities[name] = ReadModality(wire::Reader(info));
    }
  }
}

}  // namespace transartm
