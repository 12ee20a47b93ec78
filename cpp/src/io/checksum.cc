#include "io/checksum.h"

#include <bit>

#include "io/wire.h"

namespace transartm {
namespace {

constexpr uint64_t kPrime1 = 0x9E3779B185EBCA87;
constexpr uint64_t kPrime2 = 0xC2B2AE3D27D4EB4F;
constexpr uint64_t kPrime3 = 0x165667B19E3779F9;
constexpr uint64_t kPrime4 = 0x85EBCA77C2B2AE63;
constexpr uint64_t kPrime5 = 0x27D4EB2F165667C5;

uint64_t Round(uint64_t lane, uint64_t word) {
  return std::rotl(lane + word * kPrime2, 31) * kPrime1;
}

template <typename Word>
uint64_t Take(std::string_view& bytes) {
  const Word word = wire::Load<Word>(bytes.data());
  bytes.remove_prefix(sizeof(Word));
  return word;
}

}  // namespace

uint64_t Checksum(std::string_view bytes, uint64_t seed) {
  const size_t size = bytes.size();
  uint64_t sum = seed + kPrime5;
  if (size >= 32) {
    uint64_t a = seed + kPrime1 + kPrime2, b = seed + kPrime2, c = seed, d = seed - kPrime1;
    while (bytes.size() >= 32) {
      a = Round(a, Take<uint64_t>(bytes));
      b = Round(b, Take<uint64_t>(bytes));
      c = Round(c, Take<uint64_t>(bytes));
      d = Round(d, Take<uint64_t>(bytes));
    }
    sum = std::rotl(a, 1) + std::rotl(b, 7) + std::rotl(c, 12) + std::rotl(d, 18);
    for (const uint64_t lane : {a, b, c, d}) sum = (sum ^ Round(0, lane)) * kPrime1 + kPrime4;
  }
  sum += size;
  while (bytes.size() >= 8) {
    sum = std::rotl(sum ^ Round(0, Take<uint64_t>(bytes)), 27) * kPrime1 + kPrime4;
  }
  if (bytes.size() >= 4) {
    sum = std::rotl(sum ^ (Take<uint32_t>(bytes) * kPrime1), 23) * kPrime2 + kPrime3;
  }
  while (!bytes.empty()) sum = std::rotl(sum ^ (Take<uint8_t>(bytes) * kPrime5), 11) * kPrime1;
  sum = (sum ^ (sum >> 33)) * kPrime2;
  sum = (sum ^ (sum >> 29)) * kPrime3;
  return sum ^ (sum >> 32);
}

}  // namespace transartm
