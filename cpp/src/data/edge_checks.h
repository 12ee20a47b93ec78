#pragma once

#include <span>

#include "transartm/limits.h"
#include "transartm/vocabulary.h"

namespace transartm {

// Without a branch, so that a loop over weights is vectorised.
inline bool IsValidWeight(double weight) { return (weight >= 0) & (weight <= kMaxEdgeWeight); }

// Each throws InvalidArgument.
[[noreturn]] void RefuseWeight(double weight);
// An edge has at least one vertex, all in the vocabulary and of one transaction type.
void CheckEdge(std::span<const VertexId> vertices, const Vocabulary& vocabulary);

}  // namespace transartm
