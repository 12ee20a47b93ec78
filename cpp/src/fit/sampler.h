#pragma once

#include <optional>
#include <vector>

#include "em/e_step.h"
#include "em/m_step.h"
#include "em/training.h"
#include "fit/count_table.h"
#include "fit/priors.h"
#include "fit/remote_sweeps.h"
#include "fit/sweep.h"
#include "fit/topic_store.h"

namespace transartm {

// Collapsed Gibbs sampling with one topic for each edge. Its noise carries a fit out of the local
// optima in which EM stalls. Phi is brought up to date after each short run of containers, and what
// regularizers added at the last M-step stays fixed for a round of sweeps. Regularizers of p_tdx
// are ignored.
class Sampler {
 public:
  struct Round {
    // Those by which the last M-step divided the columns of Phi.
    const Matrix& phi_sums;
    // The prior that it added.
    const std::vector<float>& added_prior;
    // To be used in place of the model's.
    std::vector<float> phi_prior;
    size_t num_sweeps;
    uint64_t seed;
  };

  // The arguments must outlive it.
  Sampler(const Training& training, const DataScale& scale, EStep& e_step, MStep& m_step);

  // How many times dearer than usual a pass of EM is beside a sweep. It is 1 unless sweeps follow
  // lists of the nonzero counts.
  static double EmCost(const Training& training);

  // Draws the first topics from the model's Phi.
  void Start(const Round& round);
  // Returns the share of the edges that changed their topic in the last sweep.
  double Run(const Round& round);
  // The counters of the current topics.
  std::shared_ptr<Matrix> Count();

  // A worker's part of RemoteSweeps::Sweep. `values` are the request's, and get changed.
  double SweepShard(const SweepRequest& request, std::shared_ptr<Matrix> values);

  TopicStore& topics() { return topics_; }

 private:
  // With `less_counts`, the model's counters are taken out, to be replaced by sampled ones.
  CountTable MakeTable(const Round& round, bool less_counts);
  double Sweep(const Round& round, CountTable& table, bool counted);
  std::vector<float> Floors(const Round& round) const;
  double SweepRemotely(const Round& round, bool counted);
  std::shared_ptr<Matrix> CopyRemoteCounts();
  // Loads a batch with its weights and old topics.
  std::shared_ptr<const Batch> Load(size_t index);
  void AddBatch(size_t index, CountTable& table);

  const Training& training_;
  EStep& e_step_;
  MStep& m_step_;
  std::shared_ptr<const Layout> layout_;
  bool regularized_;
  double most_weight_;
  std::optional<BlockId> word_block_;
  std::optional<SparseCounts> sparse_;
  TopicStore topics_;
  Sweeper sweeper_;
  std::vector<float> weights_;
  std::vector<simd::Topic> old_topics_;
  std::vector<simd::Topic> new_topics_;
  const RemoteSweeps* remote_ = RemoteSweeps::Of(training_.data);
  std::shared_ptr<Matrix> remote_counts_;  // of the present topics
};

}  // namespace transartm
