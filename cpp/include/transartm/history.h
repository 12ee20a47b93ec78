#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace transartm {

using NamedValues = std::vector<std::pair<std::string, double>>;

// The scores recorded at one update of Phi.
struct HistoryRow {
  // Scores of Phi describe the Phi that this update made. The first update is 1.
  uint64_t update = 0;
  // Scores of the data (perplexity, sparsity of Theta) are gathered during the E-step, so they
  // describe the Phi of this earlier update. 0 is the initial Phi.
  uint64_t inferred_with = 0;
  NamedValues values;

  bool operator==(const HistoryRow&) const = default;
};

using History = std::vector<HistoryRow>;

}  // namespace transartm
