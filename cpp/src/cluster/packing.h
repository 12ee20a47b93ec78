#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/wire.h"
#include "transartm/error.h"
#include "transartm/matrix.h"
#include "transartm/string_table.h"

// Jobs and replies are never stored, and are mostly rows of floats. So they are plain values one
// after another, which lets a row go from its matrix into the message in one copy.

namespace transartm {

class Packer {
 public:
  template <typename Value>
  void Put(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    bytes_ += wire::BytesOf(&value);
  }

  // A vector, span or string.
  template <typename Values>
  void PutAll(const Values& values) {
    Put<uint64_t>(values.size() * sizeof(*values.data()));
    bytes_ += wire::BytesOf(values.data(), values.size());
  }

  void PutStrings(const StringTable& strings) {
    Put<uint64_t>(strings.size());
    for (size_t i = 0; i < strings.size(); ++i) PutAll(strings[i]);
  }

  // Without their padding. row_at(i) returns `columns` floats.
  template <typename RowAt>
  void PutRows(size_t count, size_t columns, RowAt row_at) {
    Put<uint64_t>(count * columns * sizeof(float));
    bytes_.reserve(bytes_.size() + count * columns * sizeof(float));
    for (size_t i = 0; i < count; ++i) bytes_ += wire::BytesOf<float>(row_at(i), columns);
  }

  std::string bytes() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

inline void RequireSoundMessage(bool is_sound) {
  if (!is_sound) throw FormatError("a message between the machines is damaged or misdirected");
}

// Rows of floats within a message, at any alignment.
class PackedRows {
 public:
  PackedRows(std::string_view bytes, size_t count, size_t columns)
      : bytes_(bytes.data()), count_(count), columns_(columns) {
    RequireSoundMessage(bytes.size() == count * columns * sizeof(float));
  }

  void AddTo(size_t row, float* sums) const {
    const char* values = bytes_ + row * columns_ * sizeof(float);
    for (size_t t = 0; t < columns_; ++t) sums[t] += wire::Load<float>(values + t * sizeof(float));
  }

  Matrix ToMatrix() const {
    Matrix matrix(count_, columns_);
    const size_t size = columns_ * sizeof(float);
    for (size_t row = 0; row < count_; ++row)
      std::memcpy(matrix.data(row), bytes_ + row * size, size);
    return matrix;
  }

 private:
  const char* bytes_;
  size_t count_;
  size_t columns_;
};

// Takes what a Packer put, in the same order. The bytes must outlive it.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <typename Value>
  Value Take() {
    return wire::Load<Value>(Advance(sizeof(Value)).data());
  }

  std::string_view TakeBytes() { return Advance(Take<uint64_t>()); }

  template <typename Value>
  std::vector<Value> TakeAll() {
    const std::string_view bytes = TakeBytes();
    std::vector<Value> values(bytes.size() / sizeof(Value));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
    return values;
  }

  StringTable TakeStrings() {
    StringTable strings;
    for (auto left = Take<uint64_t>(); left > 0; --left) strings.push_back(TakeBytes());
    return strings;
  }

  PackedRows TakeRows(size_t count, size_t columns) { return {TakeBytes(), count, columns}; }

 private:
  std::string_view Advance(size_t size) {
    RequireSoundMessage(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace transartm
