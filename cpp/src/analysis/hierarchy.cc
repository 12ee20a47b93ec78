#include "transartm/hierarchy.h"

#include "base/settings.h"
#include "io/file.h"
#include "io/model_file.h"

namespace transartm {
namespace {

std::string AttachmentName(size_t level) { return "level." + std::to_string(level); }

}  // namespace

Hierarchy::Hierarchy(std::vector<MasterModel> levels, HierarchyOptions options)
    : levels_(std::move(levels)), options_(options) {
  if (levels_.size() < 2) throw InvalidArgument("a hierarchy needs at least two levels");
  RequireRange("strength", options.strength, 0, 1e6);
  RequireRange("sparsing", options.sparsing, 0, 1e6);
}

std::shared_ptr<const ParentTopics> Hierarchy::ParentOf(size_t level) const {
  RequireRange("level", static_cast<double>(level), 1, static_cast<double>(levels_.size() - 1));
  return std::make_shared<ParentTopics>(
      RegularizerOptions{.strength = {options_.strength}, .gamma = 0},
      ParentCounts::Of(*levels_[level - 1].state()), LinkOptions{.sparsing = options_.sparsing});
}

void Hierarchy::Link(size_t level) {
  std::shared_ptr<const ParentTopics> parent = ParentOf(level);
  ModelOptions options = *levels_[level].options();
  std::erase_if(options.regularizers,
                [](const auto& regularizer) { return regularizer->kind() == ParentTopics::kKind; });
  options.regularizers.push_back(std::move(parent));
  levels_[level].SetOptions(std::move(options));
}

void Hierarchy::Fit(const Collection& data, size_t first_level, const Monitor& monitor) {
  RequireRange("first_level", static_cast<double>(first_level), 0,
               static_cast<double>(levels_.size() - 1));
  for (size_t level = first_level; level < levels_.size(); ++level) {
    if (level > 0) Link(level);
    levels_[level].Fit(data, {}, monitor);
  }
}

TopicLinks Hierarchy::Links(size_t level, const Monitor& monitor) const {
  const std::shared_ptr<const ParentTopics> parent = ParentOf(level);
  return parent->Links(*levels_[level].state(), monitor);
}

void Hierarchy::Save(const std::filesystem::path& path, const Monitor& monitor) const {
  StoredModel stored;
  stored.settings.Set("strength", options_.strength);
  stored.settings.Set("sparsing", options_.sparsing);
  for (size_t level = 0; level < levels_.size(); ++level) {
    stored.attachments[AttachmentName(level)] = levels_[level].ToBytes();
  }
  WriteModel(stored, path, monitor, kHierarchyKind);
}

Hierarchy Hierarchy::Load(const std::filesystem::path& path, const Monitor& monitor) {
  StoredModel stored = ReadModel(path, monitor, kHierarchyKind);
  std::vector<MasterModel> levels;
  while (const auto bytes = stored.attachments.extract(AttachmentName(levels.size()))) {
    levels.push_back(MasterModel::FromBytes(bytes.mapped()));
  }
  try {
    return Hierarchy(std::move(levels), {stored.settings.Number("strength", -1),
                                         stored.settings.Number("sparsing", -1)});
  } catch (const InvalidArgument& error) {
    throw FormatError(PathText(path) +
                      " is not a hierarchy that this release can use: " + error.what());
  }
}

}  // namespace transartm
