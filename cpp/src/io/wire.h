#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The protobuf wire format, as far as the schemas in proto/ use it.
namespace transartm::wire {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are stored");

template <typename Number>
Number Load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof(number));
  return number;
}

template <typename Number>
std::string_view BytesOf(const Number* numbers, size_t count = 1) {
  return {reinterpret_cast<const char*>(numbers), count * sizeof(Number)};
}

enum Type : uint32_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

template <typename Number>
inline constexpr Type kFixedType = sizeof(Number) == 4 ? kFixed32 : kFixed64;

// Builds one message. As in proto3, a zero number or an empty array is left out.
class Writer {
 public:
  void Varint(uint32_t field, uint64_t value);
  void Fixed64(uint32_t field, uint64_t value);
  void Bytes(uint32_t field, std::string_view bytes);
  // Throws InvalidArgument for text that is not UTF-8, which no reader would accept.
  void String(uint32_t field, std::string_view text);
  void Message(uint32_t field, const Writer& message) { Bytes(field, message.bytes_); }

  template <typename Numbers>
  void PackedFixed(uint32_t field, const Numbers& numbers) {
    if (!numbers.empty()) Bytes(field, BytesOf(numbers.data(), numbers.size()));
  }
  void PackedVarints(uint32_t field, std::span<const uint64_t> numbers);

  void Reserve(size_t bytes) { bytes_.reserve(bytes); }
  const std::string& bytes() const& { return bytes_; }
  std::string bytes() && { return std::move(bytes_); }

 private:
  void PutTag(uint32_t field, Type type) { PutVarint(field << 3 | type); }
  void PutVarint(uint64_t value);

  std::string bytes_;
};

// Walks over the fields of one message, whose bytes must outlive it. A field that is not asked
// for is skipped. Malformed bytes and a field of the wrong wire type throw InvalidArgument.
//
//   while (reader.Next()) if (reader.field() == 1) name = reader.String();
class Reader {
 public:
  explicit Reader(std::string_view message) : rest_(message) {}

  bool Next();
  uint32_t field() const { return field_; }

  uint64_t Varint() const;
  uint64_t Fixed64() const;
  std::string_view Bytes() const;
  std::string_view String() const;
  Reader Message() const { return Reader(Bytes()); }

  // These append the numbers of a repeated field, packed or not.
  template <typename Number>
  void AppendFixed(std::vector<Number>& numbers) const {
    if (type_ != kFixedType<Number>) Expect(kDelimited);
    if (payload_.size() % sizeof(Number) != 0) Refuse("ends within a number");
    if (payload_.empty()) return;
    const size_t before = numbers.size();
    numbers.resize(before + payload_.size() / sizeof(Number));
    std::memcpy(numbers.data() + before, payload_.data(), payload_.size());
  }
  void AppendVarints(std::vector<uint64_t>& numbers) const;

 private:
  void Expect(Type type) const;
  [[noreturn]] void Refuse(const char* fault) const;

  std::string_view rest_;
  uint32_t field_ = 0;
  Type type_ = kVarint;
  std::string_view payload_;
  uint64_t varint_ = 0;
};

// An entry of a map whose keys are strings and whose values are strings or messages.
struct MapEntry {
  std::string key;
  std::string_view value;
};
Writer WriteMapEntry(std::string_view key, std::string_view value);
MapEntry ReadMapEntry(Reader entry);

// Returns the text, or throws InvalidArgument unless it is UTF-8.
std::string_view Text(std::string_view bytes);

}  // namespace transartm::wire
