#include "cluster/reply.h"

#include <algorithm>

#include "transartm/cluster.h"

namespace transartm {
namespace {

template <typename RowAt>
std::string Pack(const Findings& findings, std::span<const uint32_t> rows, size_t columns,
                 RowAt row_at) {
  Packer packer;
  packer.PutAll(findings.totals);
  packer.PutStrings(findings.emptied_ids);
  packer.Put<uint64_t>(findings.pieces.size());
  for (const auto& [key, bytes] : findings.pieces) {
    packer.Put(key);
    packer.PutAll(bytes);
  }
  packer.PutAll(rows);
  packer.Put<uint64_t>(columns);
  packer.PutRows(rows.size(), columns, row_at);
  return std::move(packer).bytes();
}

void Add(const Findings& more, Findings& sum) {
  RequireSoundMessage(more.totals.size() == sum.totals.size());
  for (size_t i = 0; i < sum.totals.size(); ++i) sum.totals[i] += more.totals[i];
  for (size_t i = 0; i < more.emptied_ids.size(); ++i)
    sum.emptied_ids.push_back(more.emptied_ids[i]);
  sum.pieces.insert(more.pieces.begin(), more.pieces.end());
}

// Calls visit(number) for everything in an evaluation that adds up.
template <typename Visit>
void ForEachNumber(Evaluation& evaluation, Visit visit) {
  for (auto& [log_likelihood, known, zero, unknown, further_vertices] : evaluation.likelihoods) {
    for (double* number : {&log_likelihood, &known, &zero, &unknown}) visit(*number);
    visit(further_vertices);
  }
  visit(evaluation.num_containers);
  visit(evaluation.num_unknown_containers);
  visit(evaluation.num_emptied_containers);
  for (double& sum : evaluation.theta_sums) visit(sum);
  for (double& zeros : evaluation.theta_zeros) visit(zeros);
}

}  // namespace

std::string PackReply(const Findings& findings, std::span<const uint32_t> rows,
                      const Matrix& counters) {
  return Pack(findings, rows, counters.columns(), [&](size_t i) { return counters.data(i); });
}

Reply::Reply(std::string_view bytes) {
  Unpacker unpacker(bytes);
  findings_.totals = unpacker.TakeAll<double>();
  findings_.emptied_ids = unpacker.TakeStrings();
  for (auto left = unpacker.Take<uint64_t>(); left > 0; --left) {
    const auto key = unpacker.Take<uint64_t>();
    findings_.pieces[key] = unpacker.TakeBytes();
  }
  rows_ = unpacker.TakeAll<uint32_t>();
  columns_ = unpacker.Take<uint64_t>();
  counters_ = unpacker.TakeRows(rows_.size(), columns_);
}

void Reply::AddCountersTo(Matrix& counters) const {
  for (size_t i = 0; i < rows_.size(); ++i) {
    RequireSoundMessage(rows_[i] < counters.rows() && columns_ == counters.columns());
    counters_.AddTo(i, counters.data(rows_[i]));
  }
}

std::string Reply::Combine(std::span<const Reply> replies) {
  if (replies.empty()) throw InvalidArgument("there are no replies to combine");
  Findings findings = replies[0].findings_;
  std::vector<uint32_t> rows = replies[0].rows_;
  std::vector<float> sums(replies[0].columns_);
  for (const Reply& reply : replies.subspan(1)) {
    RequireSoundMessage(reply.columns_ == sums.size());
    Add(reply.findings_, findings);
    std::vector<uint32_t> joined;
    std::ranges::set_union(rows, reply.rows_, std::back_inserter(joined));
    rows.swap(joined);
  }
  std::vector<size_t> next(replies.size());
  return Pack(findings, rows, sums.size(), [&](size_t i) {
    std::ranges::fill(sums, 0.f);
    for (size_t k = 0; k < replies.size(); ++k) {
      const Reply& reply = replies[k];
      if (next[k] < reply.rows_.size() && reply.rows_[next[k]] == rows[i]) {
        reply.counters_.AddTo(next[k]++, sums.data());
      }
    }
    return sums.data();
  });
}

std::string CombineReplies(std::span<const std::string_view> replies) {
  return Reply::Combine(std::vector<Reply>(replies.begin(), replies.end()));
}

Findings ToFindings(const Evaluation& evaluation, size_t num_edges,
                    std::span<const BlockId> block_ids, size_t num_blocks) {
  Evaluation whole = evaluation;
  whole.likelihoods.assign(num_blocks, {});
  RequireSoundMessage(block_ids.size() == evaluation.likelihoods.size());
  for (size_t block = 0; block < block_ids.size(); ++block) {
    whole.likelihoods.at(block_ids[block]) = evaluation.likelihoods[block];
  }
  Findings findings{{static_cast<double>(num_edges)}};
  ForEachNumber(whole,
                [&](auto number) { findings.totals.push_back(static_cast<double>(number)); });
  for (const std::string& id : evaluation.emptied_ids) findings.emptied_ids.push_back(id);
  return findings;
}

size_t AddFindings(const Findings& findings, Evaluation& evaluation) {
  size_t next = 1;
  ForEachNumber(evaluation, [&]<typename Number>(Number& number) {
    number += static_cast<Number>(findings.totals.at(next++));
  });
  for (size_t i = 0; i < findings.emptied_ids.size(); ++i) {
    if (evaluation.emptied_ids.size() == Evaluation::kNamedContainers) break;
    evaluation.emptied_ids.emplace_back(findings.emptied_ids[i]);
  }
  return static_cast<size_t>(findings.totals[0]);
}

}  // namespace transartm
