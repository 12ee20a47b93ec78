#pragma once

#include <optional>
#include <string_view>

#include "recommend/ledger.h"
#include "transartm/recommender.h"

namespace transartm::recommend {

// Parents and contexts beyond these still shape the topics, but get no counts of their own.
inline constexpr size_t kMostParents = 4;
inline constexpr size_t kMostContexts = 6;

// The share of all transactions that validation by time hides. A shorter time would make passing
// fashions look lasting.
inline constexpr float kHiddenTime = 0.2f;

// Finds the target, what the other modalities of its type stand for, and the split that mirrors
// the data. Throws InvalidArgument for options that the data does not allow.
RecommenderSettings FindRoles(const Ledger& ledger, const RecommenderOptions& options);

// A number, or an ISO date with or without a time of day, as a number of the same order.
std::optional<double> ParseTime(std::string_view name);

// Whether later transactions are more like the next ones.
inline bool IsSequential(const RecommenderSettings& settings) {
  return settings.validation == ValidationSplit::kTime ||
         settings.validation == ValidationSplit::kLast;
}

}  // namespace transartm::recommend
