#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "transartm/collection.h"
#include "transartm/monitor.h"
#include "transartm/scores/coherence.h"

namespace transartm {

// The vertices whose co-occurrences are wanted are numbered from 0, as slots. The others are:
inline constexpr uint32_t kUnlisted = UINT32_MAX - 1;  // takes a place in a window
inline constexpr uint32_t kIgnored = UINT32_MAX;       // takes none

using SlotPair = std::pair<uint32_t, uint32_t>;

// Numbers of units: containers, or windows.
struct ListedPairCounts {
  uint64_t units = 0;
  std::vector<uint64_t> by_slot;
  std::vector<uint64_t> by_pair;
};

// `slots` is by vertex id.
ListedPairCounts CountListedPairs(const Collection& data, std::span<const uint32_t> slots,
                                  size_t num_slots, std::span<const SlotPair> pairs,
                                  CoherenceWindow window, const Monitor& monitor);

}  // namespace transartm
