#include "io/wire.h"

#include "base/text.h"
#include "transartm/error.h"

namespace transartm::wire {
namespace {

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7Fu} << shift;
    if (byte < 0x80) return value;
  }
  throw InvalidArgument("a number does not end");
}

}  // namespace

void Writer::Varint(uint32_t field, uint64_t value) {
  if (value == 0) return;
  PutTag(field, kVarint);
  PutVarint(value);
}

void Writer::Fixed64(uint32_t field, uint64_t value) {
  if (value == 0) return;
  PutTag(field, kFixed64);
  bytes_ += BytesOf(&value);
}

void Writer::Bytes(uint32_t field, std::string_view bytes) {
  PutTag(field, kDelimited);
  PutVarint(bytes.size());
  bytes_ += bytes;
}

void Writer::String(uint32_t field, std::string_view text) { Bytes(field, Text(text)); }

void Writer::PackedVarints(uint32_t field, std::span<const uint64_t> numbers) {
  Writer packed;
  for (const uint64_t number : numbers) packed.PutVarint(number);
  if (!numbers.empty()) Message(field, packed);
}

void Writer::PutVarint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

bool Reader::Next() {
  if (rest_.empty()) return false;
  const uint64_t tag = TakeVarint(rest_);
  if (tag > UINT32_MAX || tag >> 3 == 0) throw InvalidArgument("a field has no valid number");
  field_ = static_cast<uint32_t>(tag >> 3);
  type_ = static_cast<Type>(tag & 7);
  uint64_t length = 0;
  switch (type_) {
    case kVarint:
      varint_ = TakeVarint(rest_);
      break;
    case kFixed64:
      length = 8;
      break;
    case kDelimited:
      length = TakeVarint(rest_);
      break;
    case kFixed32:
      length = 4;
      break;
    default:
      Refuse("has an unknown wire type");
  }
  if (length > rest_.size()) Refuse("runs past the end of its message");
  payload_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return true;
}

uint64_t Reader::Varint() const {
  Expect(kVarint);
  return varint_;
}

uint64_t Reader::Fixed64() const {
  Expect(kFixed64);
  return Load<uint64_t>(payload_.data());
}

std::string_view Reader::Bytes() const {
  Expect(kDelimited);
  return payload_;
}

std::string_view Reader::String() const { return Text(Bytes()); }

void Reader::AppendVarints(std::vector<uint64_t>& numbers) const {
  if (type_ == kVarint) return numbers.push_back(varint_);
  for (std::string_view packed = Bytes(); !packed.empty();) numbers.push_back(TakeVarint(packed));
}

void Reader::Expect(Type type) const {
  if (type_ != type) Refuse("has the wrong wire type");
}

void Reader::Refuse(const char* fault) const {
  throw InvalidArgument("field " + std::to_string(field_) + " " + fault);
}

Writer WriteMapEntry(std::string_view key, std::string_view value) {
  Writer entry;
  entry.String(1, key);
  entry.Bytes(2, value);
  return entry;
}

MapEntry ReadMapEntry(Reader entry) {
  MapEntry read;
  while (entry.Next()) {
    if (entry.field() == 1) read.key = entry.String();
    if (entry.field() == 2) read.value = entry.Bytes();
  }
  return read;
}

std::string_view Text(std::string_view bytes) {
  if (!IsUtf8(bytes)) throw InvalidArgument("the text " + Quote(bytes) + " is not UTF-8");
  return bytes;
}

}  // namespace transartm::wire
