#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace transartm {

// Numbers distinct texts from 0 in order of first appearance. It takes many at a time and overlaps
// their cache misses, so that a million distinct ids cost about as much a cell as a thousand.
// Not thread-safe.
class TextCoder {
 public:
  // Writes each text's number to `codes`, of the same length.
  void Code(std::span<const std::string_view> texts, std::span<int32_t> codes);
  size_t size() const { return size_; }

 private:
  struct Slot {
    uint32_t hash = 0;
    int32_t code = -1;
    uint64_t offset : 36 = 0;  // in bytes_
    uint64_t length : 28 = 0;
  };

  int32_t CodeOf(std::string_view text, uint32_t hash);
  void Grow();

  std::string bytes_;
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  size_t size_ = 0;
};

}  // namespace transartm
