#include "io/record_file.h"

#include <utility>

#include "base/text.h"
#include "io/checksum.h"

namespace transartm {
namespace {

constexpr size_t kLargestMessage = INT32_MAX;

std::string FirstLine(std::string_view kind) { return "transartm " + std::string(kind) + "\n"; }

}  // namespace

void CheckFormatVersion(wire::Reader message, const std::string& name) {
  uint64_t version = 0;
  while (version == 0 && message.Next()) {
    if (message.field() == kFormatVersionField) version = message.Varint();
  }
  if (version == 0) RefuseDamaged(name, "it has no format version");
  if (version > kFormatVersion) {
    throw FormatError(name + " has format version " + std::to_string(version) +
                      ", newer than the " + std::to_string(kFormatVersion) +
                      " that this release reads; upgrade transartm");
  }
}

void RefuseDamaged(const std::string& name, const std::string& fault) {
  throw FormatError(name + " is damaged: " + fault);
}

RecordWriter::RecordWriter(std::string_view kind, Output output, const Monitor& monitor)
    : output_(std::move(output)), stop_check_(monitor) {
  output_(FirstLine(kind));
}

void RecordWriter::Add(const wire::Writer& message) {
  stop_check_();
  if (message.bytes().size() > kLargestMessage) {
    throw InvalidArgument("cannot store " + FormatBytes(message.bytes().size()) +
                          " of settings or names in one piece; the limit is " +
                          FormatBytes(kLargestMessage));
  }
  if (!message.bytes().empty()) Put(message.bytes());
}

void RecordWriter::Put(std::string_view record) {
  const auto length = static_cast<uint32_t>(record.size());
  checksum_ = Checksum(record, checksum_);
  output_(wire::BytesOf(&length));
  output_(record);
  output_(wire::BytesOf(&checksum_));
}

RecordReader::RecordReader(std::string_view kind, const std::filesystem::path& path,
                           const Monitor& monitor)
    : name_(QuotePath(path)), file_(path), size_(file_->size()), stop_check_(monitor) {
  ReadKind(kind);
}

RecordReader::RecordReader(std::string_view kind, std::string name, std::string_view bytes,
                           const Monitor& monitor)
    : name_(std::move(name)), bytes_(bytes), size_(bytes.size()), stop_check_(monitor) {
  ReadKind(kind);
}

std::optional<wire::Reader> RecordReader::Next() {
  stop_check_();
  const uint64_t start = position_;
  const uint64_t length = wire::Load<uint32_t>(Take(sizeof(uint32_t)).data());
  const std::string_view record = Take(length + sizeof(checksum_));
  const std::string_view message = record.substr(0, length);
  checksum_ = Checksum(message, checksum_);
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION  // no mutation would get past a checksum
  const bool matches = wire::Load<uint64_t>(record.data() + length) == checksum_;
#else
  const bool matches = true;
#endif
  if (!matches) RefuseDamaged(name_, "wrong checksum after byte " + std::to_string(start));
  if (std::exchange(first_, false)) CheckFormatVersion(wire::Reader(message), name_);
  return message.empty() ? std::nullopt : std::optional(wire::Reader(message));
}

void RecordReader::ExpectEnd() const {
  if (remaining() > 0) RefuseDamaged(name_, "it goes on after its end");
}

void RecordReader::ReadKind(std::string_view kind) {
  const std::string line = FirstLine(kind);
  if (!line.starts_with(Take(std::min<uint64_t>(line.size(), size_)))) {
    throw FormatError(name_ + " is not a transartm " + std::string(kind));
  }
}

std::string_view RecordReader::Take(uint64_t bytes) {
  if (bytes > remaining()) RefuseDamaged(name_, "it is cut short");
  position_ += bytes;
  if (!file_) return bytes_.substr(position_ - bytes, bytes);
  buffer_.resize(bytes);
  if (file_->Read(buffer_) != bytes) RefuseDamaged(name_, "it is cut short");
  return buffer_;
}

}  // namespace transartm
