#pragma once

// One SIMD register of VECTOR_BYTES, through the compiler's vector extensions. Everything is in an
// unnamed namespace, and no function of the standard library is called: see kernels.h.

#include <cstddef>
#include <cstdint>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace transartm::simd::ISA {
namespace {

#define ALWAYS_INLINE [[gnu::always_inline, maybe_unused]] inline

constexpr size_t kLanes = VECTOR_BYTES / sizeof(float);
constexpr size_t kLineFloats = 64 / sizeof(float);

using Floats = float __attribute__((vector_size(VECTOR_BYTES)));
using Ints = int32_t __attribute__((vector_size(VECTOR_BYTES)));

template <typename Vector = Floats>
ALWAYS_INLINE Vector Load(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof(vector));
  return vector;
}

// Unlike memcpy, a store of this type cannot change a pointer or a size, which stay in registers.
ALWAYS_INLINE void Store(float* to, Floats vector) {
  typedef float Unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(4)));
  *reinterpret_cast<Unaligned*>(to) = vector;
}

ALWAYS_INLINE size_t WholeVectors(size_t count) { return (count + kLanes - 1) / kLanes * kLanes; }

ALWAYS_INLINE Floats Splat(float value) { return value - Floats{}; }
ALWAYS_INLINE Floats Abs(Floats x) { return (Floats)((Ints)x & INT32_MAX); }
ALWAYS_INLINE Floats ToFloats(Ints x) { return __builtin_convertvector(x, Floats); }

template <typename Vector>
ALWAYS_INLINE Vector Max(Vector a, Vector b) {
  return a > b ? a : b;
}

// Lane i of the result is lane Pick(i) of `a` followed by `b`.
template <size_t (*Pick)(size_t), size_t... Lane>
ALWAYS_INLINE Floats Shuffle(Floats a, Floats b, std::index_sequence<Lane...>) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Pick(Lane)...);
#else
  constexpr Ints kPicks{static_cast<int32_t>(Pick(Lane))...};
  return __builtin_shuffle(a, b, kPicks);
#endif
}

template <size_t (*Pick)(size_t)>
ALWAYS_INLINE Floats Shuffle(Floats a, Floats b) {
  return Shuffle<Pick>(a, b, std::make_index_sequence<kLanes>());
}

template <size_t kHalf, bool kUpper>
constexpr size_t PickHalf(size_t lane) {
  return (lane & kHalf ? kLanes + lane - kHalf : lane) + (kUpper ? kHalf : 0);
}

// In each run of 2 * kHalf lanes: the sum of the two halves of `a`, then that of `b`.
template <size_t kHalf>
ALWAYS_INLINE Floats Fold(Floats a, Floats b) {
  return Shuffle<PickHalf<kHalf, false>>(a, b) + Shuffle<PickHalf<kHalf, true>>(a, b);
}

// Lane i holds the sum of all lanes of vectors[i % kCount], at about one addition for each vector.
template <size_t kCount, size_t kHalf = 1>
ALWAYS_INLINE Floats SumEach(const Floats* vectors) {
  if constexpr (kHalf == kLanes) {
    return vectors[0];
  } else {
    constexpr size_t kPairs = (kCount + 1) / 2;
    Floats folded[kPairs];
    for (size_t i = 0; i < kPairs; ++i) {
      folded[i] = Fold<kHalf>(vectors[2 * i], vectors[kCount == 1 ? 0 : 2 * i + 1]);
    }
    return SumEach<kPairs, 2 * kHalf>(folded);
  }
}

ALWAYS_INLINE float Sum(Floats vector) { return SumEach<1>(&vector)[0]; }

template <size_t kBy>
constexpr size_t PickShifted(size_t lane) {
  return kLanes + lane - kBy;
}

// Lane i holds the sum of the lanes up to and including i.
template <size_t kBy = 1>
ALWAYS_INLINE Floats PrefixSums(Floats x) {
  if constexpr (kBy == kLanes) {
    return x;
  } else {
    return PrefixSums<2 * kBy>(x + Shuffle<PickShifted<kBy>>(Floats{}, x));
  }
}

template <size_t... Lane>
ALWAYS_INLINE Ints LaneNumbers(std::index_sequence<Lane...>) {
  return Ints{static_cast<int32_t>(Lane)...};
}

ALWAYS_INLINE Ints LaneNumbers() { return LaneNumbers(std::make_index_sequence<kLanes>()); }

// Bit i is set if lane i of a comparison holds. Vector extensions have no way to say this.
ALWAYS_INLINE uint32_t TrueBits(Ints comparison) {
#if defined(__x86_64__) && VECTOR_BYTES == 64
  return _mm512_movepi32_mask((__m512i)comparison);
#elif defined(__x86_64__) && VECTOR_BYTES == 32
  return _mm256_movemask_ps((__m256)comparison);
#else
  uint32_t bits = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) bits |= comparison[lane] & (1 << lane);
  return bits;
#endif
}

// Lane i holds values[positions[i]].
ALWAYS_INLINE Floats LoadAt(const float* values, Ints positions) {
#if defined(__x86_64__) && VECTOR_BYTES == 64
  return _mm512_mask_i32gather_ps(Floats{}, 0xFFFF, (__m512i)positions, values, sizeof(float));
#else
  Floats loaded{};
  for (size_t lane = 0; lane < kLanes; ++lane) loaded[lane] = values[positions[lane]];
  return loaded;
#endif
}

// For positive normal x = Mantissa(x) * 2^Exponent(x), with the mantissa in [1, 2).
ALWAYS_INLINE Ints Exponent(Floats x) { return ((Ints)x >> 23) - 127; }
ALWAYS_INLINE Floats Mantissa(Floats x) { return (Floats)(((Ints)x & 0x007FFFFF) | 0x3F800000); }

// ln(x * 2^-shift), from the series of atanh.
ALWAYS_INLINE Floats Log(Floats x, Ints shift = Ints{}) {
  const Ints exponent = Exponent(x * 1.41421356f);
  const Floats near_one = (Floats)((Ints)x - exponent * (1 << 23));
  const Floats s = (near_one - 1) / (near_one + 1);
  const Floats s2 = s * s;
  const Floats series = 2 + s2 * (2 / 3.f + s2 * (2 / 5.f + s2 * (2 / 7.f + s2 * (2 / 9.f))));
  return s * series + ToFloats(exponent - shift) * 0.69314718f;
}

ALWAYS_INLINE void PrefetchFloats(const float* from, size_t count) {
  for (size_t at = 0; at < count; at += kLineFloats) __builtin_prefetch(from + at, 0, 2);
}

}  // namespace
}  // namespace transartm::simd::ISA
