#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cluster/packing.h"
#include "transartm/evaluation.h"

namespace transartm {

// What a job returns besides counters. Combining adds the totals, and lists the rest.
struct Findings {
  std::vector<double> totals;
  StringTable emptied_ids;
  // By the part or batch that they describe.
  std::map<uint64_t, std::string_view> pieces;
};

// `counters` has a row for each of `rows`, which are the model's and ascend.
std::string PackReply(const Findings& findings, std::span<const uint32_t> rows = {},
                      const Matrix& counters = {});

// The bytes must outlive it.
class Reply {
 public:
  explicit Reply(std::string_view bytes);

  const Findings& findings() const { return findings_; }
  void AddCountersTo(Matrix& counters) const;
  static std::string Combine(std::span<const Reply> replies);

 private:
  Findings findings_;
  std::vector<uint32_t> rows_;
  size_t columns_;
  PackedRows counters_{{}, 0, 0};
};

// An E-step's results as findings, and back. `block_ids` are those that the blocks of `evaluation`
// have among the `num_blocks` of the whole collection.
Findings ToFindings(const Evaluation& evaluation, size_t num_edges,
                    std::span<const BlockId> block_ids, size_t num_blocks);
// Returns the number of edges.
size_t AddFindings(const Findings& findings, Evaluation& evaluation);

}  // namespace transartm
