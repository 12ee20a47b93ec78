#pragma once

#include <vector>

#include "transartm/bigartm/master.h"

namespace transartm::bigartm {

// The scores of the settings that read Phi or the counters alone.
class PhiScores {
 public:
  // `master` has the other matrices that a score may name. The arguments must outlive this.
  PhiScores(const Master& master, const Settings& settings, const Layout& layout,
            const Monitor& monitor);

  void Measure(const ModelState& state, ScoreValues& values) const;

  // A score with its topics and classes looked up.
  struct Scoped {
    const Part& part;
    std::vector<size_t> topics;
    std::vector<BlockId> blocks;
    // If it reads neither Phi nor the counters.
    std::shared_ptr<const Matrix> other;
    bool reads_counts;
  };

 private:
  std::vector<Scoped> scores_;
};

// The positions of the topics that a score chooses.
std::vector<size_t> ChosenTopics(const Part& part, const Layout& layout, const Monitor& monitor);

}  // namespace transartm::bigartm
