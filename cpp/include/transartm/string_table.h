#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace transartm {

// A list of strings in one allocation. A view from it lasts until the next push_back.
class StringTable {
 public:
  size_t size() const { return ends_.size(); }
  size_t total_bytes() const { return bytes_.size(); }

  std::string_view operator[](size_t i) const {
    const size_t begin = i == 0 ? 0 : ends_[i - 1];
    return {bytes_.data() + begin, ends_[i] - begin};
  }

  void push_back(std::string_view text) {
    bytes_.append(text);
    ends_.push_back(bytes_.size());
  }

  bool operator==(const StringTable&) const = default;

 private:
  std::string bytes_;
  std::vector<size_t> ends_;
};

}  // namespace transartm
