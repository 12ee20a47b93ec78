#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "transartm/collection.h"
#include "transartm/monitor.h"

// BigARTM's batch files. docs/bigartm.md describes what is kept in each direction.

namespace transartm::bigartm {

// An ordered collection under BigARTM's default names, with the ids that its batches carry.
struct Corpus {
  Collection collection;
  std::vector<std::string> batch_ids;
  std::vector<std::vector<int32_t>> item_ids;  // by batch
};

struct BatchFile {
  std::filesystem::path path;
  // A serialised Batch message. If it is given, `path` only names it in messages.
  std::optional<std::string> content;
};

// Reads each batch once. Those past `memory_bytes` of files are not kept, and are read again
// whenever they are needed. Throws FormatError, naming the file, for one that is not a batch.
Corpus OpenBatches(std::vector<BatchFile> files, uint64_t memory_bytes,
                   const Monitor& monitor = {});

// Writes batch i to paths[i] under ids[i], which BigARTM wants to be a UUID. An item's id is its
// container's where those are integers, and otherwise its position. With `modalities`, vertices of
// any other are left out.
void WriteBatches(const Collection& data, std::span<const std::filesystem::path> paths,
                  std::span<const std::string> ids, std::span<const std::string> modalities = {},
                  const Monitor& monitor = {});

// The same data, with the unnamed modality and type called as BigARTM or as this library calls
// them. A name that is already taken stays.
Collection WithBigArtmNames(const Collection& data);
Collection WithNativeNames(const Collection& data);

}  // namespace transartm::bigartm
