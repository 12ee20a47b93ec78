#pragma once

#include <memory>
#include <type_traits>

#include "transartm/model.h"
#include "transartm/regularizer.h"
#include "transartm/score.h"

// A model file holds a regularizer or score of your own class as its Spec, but not its code. Load
// puts a stand-in in its place, which is saved again unchanged. A call that would run it throws an
// Error before changing anything; a missing score or PhiRegularizer does not hinder Transform.

namespace transartm {

// Every stand-in derives from this, beside the class that the original derived from.
class Missing {
 public:
  virtual ~Missing() = default;
};

// Stand-ins, from the Spec of one. MakeRegularizer and MakeScore do not make them.
std::shared_ptr<Regularizer> MakeMissingRegularizer(const Spec& spec);
std::shared_ptr<Score> MakeMissingScore(const Spec& spec);

// Replaces each stand-in of the kind Part::kKind by Part(its parameters), and returns their number.
template <typename Part>
size_t Restore(MasterModel& model) {
  ModelOptions options = *model.options();
  size_t count = 0;
  const auto restore = [&](auto& parts) {
    for (auto& part : parts) {
      if (!dynamic_cast<const Missing*>(part.get()) || part->kind() != Part::kKind) continue;
      part = std::make_shared<Part>(part->ToSpec().parameters);
      ++count;
    }
  };
  if constexpr (std::is_base_of_v<Score, Part>) {
    restore(options.scores);
  } else {
    restore(options.regularizers);
  }
  model.SetOptions(std::move(options));
  return count;
}

}  // namespace transartm
