#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/stop_check.h"
#include "io/file.h"
#include "io/wire.h"
#include "transartm/error.h"
#include "transartm/monitor.h"

// Models and manifests are record files: the line "transartm <kind>", then protobuf messages, each
// after its length and before a checksum that is seeded with the one before, then an empty one.

namespace transartm {

inline constexpr uint64_t kFormatVersion = 1;
// Field 1 of a batch, and of the first record of a file.
inline constexpr uint32_t kFormatVersionField = 1;
// Long arrays are cut into records of about this size.
inline constexpr size_t kChunkBytes = 1 << 22;

// Throws FormatError for a message from a newer release. `name` is how errors refer to the file.
void CheckFormatVersion(wire::Reader message, const std::string& name);

[[noreturn]] void RefuseDamaged(const std::string& name, const std::string& fault);

// Returns decode(), whose InvalidArgument means that the file is damaged.
template <typename Decode>
auto Decoding(const std::string& name, Decode decode) {
  try {
    return decode();
  } catch (const InvalidArgument& fault) {
    RefuseDamaged(name, fault.what());
  }
}

class RecordWriter {
 public:
  using Output = std::function<void(std::string_view)>;

  RecordWriter(std::string_view kind, Output output, const Monitor& monitor);
  void Add(const wire::Writer& message);
  void Finish() { Put({}); }

 private:
  void Put(std::string_view record);

  Output output_;
  StopCheck stop_check_;
  uint64_t checksum_ = 0;
};

class RecordReader {
 public:
  RecordReader(std::string_view kind, const std::filesystem::path& path, const Monitor& monitor);
  // The bytes must outlive the reader.
  RecordReader(std::string_view kind, std::string name, std::string_view bytes,
               const Monitor& monitor);

  // A verified message that lasts until the next call, or nothing after the last.
  std::optional<wire::Reader> Next();
  // Throws unless the file ends here.
  void ExpectEnd() const;

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  uint64_t remaining() const { return size_ - position_; }

 private:
  void ReadKind(std::string_view kind);
  std::string_view Take(uint64_t bytes);

  std::string name_;
  std::optional<InputFile> file_;
  std::string buffer_;
  std::string_view bytes_;
  uint64_t size_ = 0;
  uint64_t position_ = 0;
  StopCheck stop_check_;
  uint64_t checksum_ = 0;
  bool first_ = true;
};

}  // namespace transartm
