#include "scores/pair_counts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/stop_check.h"
#include "data/batch_reader.h"

namespace transartm {
namespace {

struct Occurrence {
  size_t position;
  uint32_t slot;
  // It counts until this position has left the window.
  size_t held_by;
};

// Has each occurrence held by the earliest one of its slot in the first window that it is in.
void ForgetEarly(std::span<Occurrence> occurrences, size_t window) {
  size_t oldest = 0;
  for (Occurrence& occurrence : occurrences) {
    while (occurrences[oldest].position + window <= occurrence.position) ++oldest;
    occurrence.held_by =
        std::ranges::find(occurrences.subspan(oldest), occurrence.slot, &Occurrence::slot)
            ->position;
  }
}

// Holds a bit for each slot and each of the latest units, so that a pair costs an AND for 64 units.
class Counter {
 public:
  Counter(size_t num_slots, std::span<const SlotPair> pairs, const Monitor& monitor)
      : pairs_(pairs), bits_(num_slots), seen_(num_slots), check_stop_(monitor) {
    counts_.by_slot.resize(num_slots);
    counts_.by_pair.resize(pairs.size());
  }

  // Adds the windows of a container with `length` positions.
  void Add(std::span<const Occurrence> occurrences, size_t length, size_t window) {
    const size_t num_windows = length > window ? length - window + 1 : 1;
    for (size_t first = 0; first < num_windows;) {
      const size_t last = std::min(num_windows, first + kUnits - filled_);
      while (!occurrences.empty() && occurrences[0].position < first) {
        occurrences = occurrences.subspan(1);
      }
      for (const auto& [position, slot, held_by] : occurrences) {
        const size_t begin = std::max(first, position < window ? 0 : position - window + 1);
        if (begin >= last) break;
        Mark(slot, filled_ + begin - first, filled_ + std::clamp(held_by + 1, begin, last) - first);
      }
      filled_ += last - first;
      first = last;
      if (filled_ == kUnits) Flush();
    }
  }

  ListedPairCounts Finish() {
    Flush();
    return std::move(counts_);
  }

 private:
  static constexpr size_t kWords = 64;
  static constexpr size_t kUnits = 64 * kWords;

  void Mark(uint32_t slot, size_t begin, size_t end) {
    while (begin < end) {
      const size_t word = begin / 64, count = std::min(end - begin, 64 - begin % 64);
      bits_[slot][word] |= ~uint64_t{0} >> (64 - count) << begin % 64;
      seen_[slot] |= uint64_t{1} << word;
      begin += count;
    }
  }

  uint64_t CountCommon(uint32_t a, uint32_t b) const {
    uint64_t count = 0;
    for (uint64_t words = seen_[a] & seen_[b]; words != 0; words &= words - 1) {
      const int word = std::countr_zero(words);
      count += std::popcount(bits_[a][word] & bits_[b][word]);
    }
    return count;
  }

  void Flush() {
    check_stop_();
    for (size_t i = 0; i < pairs_.size(); ++i) {
      counts_.by_pair[i] += CountCommon(pairs_[i].first, pairs_[i].second);
    }
    for (uint32_t slot = 0; slot < bits_.size(); ++slot) {
      if (seen_[slot] == 0) continue;
      counts_.by_slot[slot] += CountCommon(slot, slot);
      bits_[slot] = {};
      seen_[slot] = 0;
    }
    counts_.units += std::exchange(filled_, 0);
  }

  std::span<const SlotPair> pairs_;
  std::vector<std::array<uint64_t, kWords>> bits_;
  std::vector<uint64_t> seen_;  // a bit for each word of `bits_` that is not zero
  size_t filled_ = 0;
  ListedPairCounts counts_;
  StopCheck check_stop_;
};

}  // namespace

ListedPairCounts CountListedPairs(const Collection& data, std::span<const uint32_t> slots,
                                  size_t num_slots, std::span<const SlotPair> pairs,
                                  CoherenceWindow window, const Monitor& monitor) {
  Counter counter(num_slots, pairs, monitor);
  BatchReader reader(data);
  std::vector<Occurrence> occurrences;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = reader.Read({index});
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      const size_t begin = batch->first_entry(batch->container_offsets[d]);
      const size_t end = batch->first_entry(batch->container_offsets[d + 1]);
      occurrences.resize(std::max(occurrences.size(), end - begin));
      size_t count = 0, length = 0;
      for (size_t entry = begin; entry < end; ++entry) {
        const uint32_t slot = slots[batch->vertices[entry]];
        occurrences[count] = {length, slot, length};
        count += slot < kUnlisted;
        length += slot != kIgnored;
      }
      if (window.as_gensim && window.size > 0)
        ForgetEarly({occurrences.data(), count}, window.size);
      counter.Add({occurrences.data(), count}, length, window.size == 0 ? length : window.size);
    }
  }
  return counter.Finish();
}

}  // namespace transartm
