#pragma once

#include <filesystem>
#include <vector>

#include "transartm/model.h"
#include "transartm/regularizers/parent_topics.h"

namespace transartm {

struct HierarchyOptions {
  // The weight of a level's parent beside the data.
  double strength = 0.3;
  // As in LinkOptions.
  double sparsing = 0.5;
};

// Topic models from coarse to fine. Each level but the first is an ordinary model that has the one
// before as its ParentTopics. Levels are fitted from the top down.
class Hierarchy {
 public:
  // The levels may be fitted already. Throws InvalidArgument for fewer than two.
  explicit Hierarchy(std::vector<MasterModel> levels, HierarchyOptions options = {});

  const HierarchyOptions& options() const { return options_; }
  size_t num_levels() const { return levels_.size(); }
  MasterModel& level(size_t index) { return levels_.at(index); }
  const MasterModel& level(size_t index) const { return levels_.at(index); }

  // Makes the current topics of the level above the parents of this one, replacing earlier ones.
  // Call it before fitting a level yourself.
  void Link(size_t level);
  // Links and fits each level from `first_level` on. The levels above it stay as they are.
  void Fit(const Collection& data, size_t first_level = 0, const Monitor& monitor = {});

  // The links of a level from 1 on to the current topics of the level above.
  TopicLinks Links(size_t level, const Monitor& monitor = {}) const;

  // One file, written atomically.
  void Save(const std::filesystem::path& path, const Monitor& monitor = {}) const;
  static Hierarchy Load(const std::filesystem::path& path, const Monitor& monitor = {});

 private:
  std::shared_ptr<const ParentTopics> ParentOf(size_t level) const;

  std::vector<MasterModel> levels_;
  HierarchyOptions options_;
};

}  // namespace transartm
