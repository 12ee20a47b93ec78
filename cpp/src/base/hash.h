#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace transartm {

// Scrambles 64 bits (the finaliser of SplitMix64). Mix(seed + i) is our random number generator:
// a draw depends on its position alone, never on which thread asks.
inline uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ull;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBull;
  return x ^ (x >> 31);
}

inline uint64_t Combine(uint64_t seed, uint64_t value) {
  return Mix(seed + (value + 1) * 0x9E3779B97F4A7C15ull);
}

// Uniform on (0, 1).
inline float UnitFloat(uint64_t bits) { return (static_cast<float>(bits >> 41) + 0.5f) * 0x1p-23f; }

// Unlike std::hash it is the same with every standard library, so it may seed results.
inline uint64_t HashText(uint64_t seed, std::string_view text) {
  const auto load = [&]<typename Word>(Word word, size_t at) -> uint64_t {
    std::memcpy(&word, text.data() + at, sizeof(word));
    return word;
  };
  const size_t size = text.size();
  uint64_t hash = seed * 0xD6E8FEB86659FD93ull + size * 0x2545F4914F6CDD1Dull;
  for (size_t at = 0; at + 8 < size; at += 8) hash = Combine(hash, load(uint64_t{}, at));
  // The last word overlaps the one before, which spares a loop over the remaining bytes.
  if (size >= 8) return Combine(hash, load(uint64_t{}, size - 8));
  if (size >= 4) return Combine(hash, load(uint32_t{}, 0) << 32 | load(uint32_t{}, size - 4));
  if (size == 0) return Mix(hash);
  return Combine(
      hash, load(uint8_t{}, 0) << 16 | load(uint8_t{}, size / 2) << 8 | load(uint8_t{}, size - 1));
}

}  // namespace transartm
