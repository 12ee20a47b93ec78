#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace transartm::recommend {

// Stands for a missing item, vertex or container.
inline constexpr uint32_t kNone = UINT32_MAX;

// Lists of values in one array.
template <typename Value>
struct Rows {
  std::vector<size_t> offsets{0};
  std::vector<Value> values;

  size_t size() const { return offsets.size() - 1; }
  std::span<const Value> operator[](size_t row) const {
    return {values.data() + offsets[row], values.data() + offsets[row + 1]};
  }
  void EndRow() { offsets.push_back(values.size()); }

  // list(add) is called twice, and calls add(row, value) for the same values each time.
  template <typename List>
  static Rows Grouped(size_t size, List list) {
    Rows rows{std::vector<size_t>(size + 1)};
    list([&](size_t row, const Value&) { ++rows.offsets[row + 1]; });
    std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
    rows.values.resize(rows.offsets.back());
    std::vector<size_t> next = rows.offsets;
    list([&](size_t row, const Value& value) { rows.values[next[row]++] = value; });
    return rows;
  }
};

struct Weighted {
  uint32_t id;
  float weight;
};

// Largest weight first, and then smallest id.
inline constexpr auto kHeavier = [](const Weighted& a, const Weighted& b) {
  return a.weight > b.weight || (a.weight == b.weight && a.id < b.id);
};

// Sums positive amounts by id, at a cost that does not depend on the number of ids.
class SparseSums {
 public:
  explicit SparseSums(size_t size) : sums_(size), ids_(size + 1) {}

  void Add(uint32_t id, float amount) {
    ids_[count_] = id;
    count_ += (sums_[id] == 0) & (amount > 0);
    sums_[id] += amount;
  }
  float operator[](uint32_t id) const { return sums_[id]; }
  // In order of arrival.
  std::span<const uint32_t> ids() const { return {ids_.data(), count_}; }

  void Clear() {
    for (const uint32_t id : ids()) sums_[id] = 0;
    count_ = 0;
  }
  // Appends the sums, and clears them.
  void MoveTo(std::vector<Weighted>& list) {
    for (const uint32_t id : ids()) list.push_back({id, sums_[id]});
    Clear();
  }

 private:
  std::vector<float> sums_;
  std::vector<uint32_t> ids_;
  size_t count_ = 0;
};

}  // namespace transartm::recommend
