#pragma once

// prod_v phi_vt for a transaction of any length, scaled by a power of two so that it cannot
// underflow. A nonzero entry of Phi is at least 1e-16.

#include "simd/isa/vector.h"
#include "simd/kernels.h"

namespace transartm::simd::ISA {
namespace {

// The product of up to three rows fits a float once it is scaled by this fixed power of two.
constexpr size_t kLongestShortEdge = 3;
constexpr int32_t kProductShift = 80;
constexpr float kProductScale = 0x1p80f;

ALWAYS_INLINE const float* RowOf(const PhiRows& phi, uint32_t vertex) {
  const uint32_t row = phi.row_of[vertex];
  return row == kUnknownRow ? phi.ones : phi.values + row * phi.stride;
}

struct ShortProduct {
  ALWAYS_INLINE ShortProduct(const PhiRows& phi, const uint32_t* vertices, size_t length)
      : a(RowOf(phi, vertices[0])),
        b(RowOf(phi, vertices[1])),
        c(length > 2 ? RowOf(phi, vertices[2]) : phi.ones) {}

  ALWAYS_INLINE Floats At(size_t t) const {
    return Load(a + t) * kProductScale * Load(b + t) * Load(c + t);
  }

  const float *a, *b, *c;
};

// Keeps an exponent for each topic, since a topic that the first vertices rule out by hundreds of
// orders of magnitude may still win on the rest. Covers the topics [begin, end).
struct LongProduct {
  // factor(i).At(t) is a vector of the i-th row. It is asked for in order.
  template <typename FactorAt>
  ALWAYS_INLINE void Multiply(size_t length, FactorAt factor) const {
    for (size_t t = begin; t < end; t += kLanes) {
      Store(values + t, Splat(1));
      Store(exponents + t, Floats{});
    }
    for (size_t i = 0; i < length; i += 2) {
      const bool paired = i + 1 < length;
      const auto a = factor(i);
      const auto b = paired ? factor(i + 1) : a;
      for (size_t t = begin; t < end; t += kLanes) {
        const Floats product = Load(values + t) * a.At(t) * (paired ? b.At(t) : Splat(1));
        Store(values + t, product > 0 ? Mantissa(product) : Floats{});
        Store(exponents + t, (Floats)(Load<Ints>(exponents + t) + Exponent(product)));
      }
    }
  }

  ALWAYS_INLINE void Multiply(const PhiRows& phi, const uint32_t* vertices, size_t length) const {
    struct Row {
      Floats At(size_t t) const { return Load(values + t); }
      const float* values;
    };
    Multiply(length, [&](size_t i) { return Row{RowOf(phi, vertices[i])}; });
  }

  // The shift that brings the largest topic to the scale of a short product.
  ALWAYS_INLINE int32_t BestShift() const {
    Ints largest = Ints{} + INT32_MIN;
    for (size_t t = begin; t < end; t += kLanes) {
      largest = Load(values + t) > 0 ? Max(largest, Load<Ints>(exponents + t)) : largest;
    }
    int32_t best = INT32_MIN;
    for (size_t lane = 0; lane < kLanes; ++lane) best = Max<int32_t>(best, largest[lane]);
    return best == INT32_MIN ? 0 : kProductShift - best;
  }

  ALWAYS_INLINE void Shift(int32_t shift) const {
    for (size_t t = begin; t < end; t += kLanes) {
      const Ints biased = Max(Load<Ints>(exponents + t) + shift + 127, Ints{});
      const Floats mantissa = Load(values + t);
      Store(values + t, mantissa > 0 ? mantissa * (Floats)(biased << 23) : Floats{});
    }
  }

  float* values;
  float* exponents;  // holds int32_t
  size_t begin, end;
};

}  // namespace
}  // namespace transartm::simd::ISA
