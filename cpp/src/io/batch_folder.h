#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/collection_codec.h"

namespace transartm {

inline constexpr const char* kManifestName = "manifest.transartm";

std::string BatchName(size_t index, uint64_t checksum);

struct SavedBatches {
  std::filesystem::path folder;
  std::vector<BatchStamp> stamps;
};

// Empty unless the collection streams from a folder.
std::optional<SavedBatches> SavedBatchesOf(const Collection& data);

}  // namespace transartm
