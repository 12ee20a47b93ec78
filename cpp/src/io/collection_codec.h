#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/record_file.h"
#include "transartm/collection.h"

// The messages of proto/collection.proto.

namespace transartm {

inline constexpr std::string_view kManifestKind = "manifest";

// What tells the bytes of one batch from any other.
struct BatchStamp {
  uint64_t bytes = 0;
  uint64_t checksum = 0;

  static BatchStamp Of(std::string_view encoded);
  bool operator==(const BatchStamp&) const = default;
};

struct Manifest {
  std::shared_ptr<const Vocabulary> vocabulary;
  Statistics statistics;
  Metadata metadata;
  bool ordered = false;
  std::vector<BatchStamp> stamps;
};

void WriteManifest(const Manifest& manifest, RecordWriter::Output output, const Monitor& monitor);
// The statistics that it returns fit the vocabulary and the sizes in the stamps.
Manifest ReadManifest(RecordReader& records);
Collection AsCollection(Manifest manifest, std::shared_ptr<const BatchSource> source);

std::string EncodeBatch(const Batch& batch);

// Decodes the batches of one manifest. May be used from many threads.
class BatchDecoder {
 public:
  explicit BatchDecoder(const Manifest& manifest);

  const BatchStamp& stamp(size_t index) const { return stamps_[index]; }
  const std::vector<BatchStamp>& stamps() const { return stamps_; }
  // Throws FormatError, with this name, unless the bytes are the valid batch that was promised.
  Batch Decode(size_t index, std::string_view bytes, const std::string& name) const;

 private:
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<BatchStamp> stamps_;
  std::vector<BatchSize> sizes_;
  std::vector<bool> absent_;  // by vertex id; empty if the manifest says that all of them occur
};

}  // namespace transartm
