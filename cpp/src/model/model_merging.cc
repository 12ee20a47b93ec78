// MasterModel::Merge.

#include <algorithm>
#include <cmath>

#include "base/memory.h"
#include "em/m_step.h"
#include "model/layouts.h"
#include "model/lineage.h"
#include "model/model_impl.h"
#include "model/reshaping.h"

namespace transartm {
namespace {

void RequireDescent(const ModelState& model, const ModelState& start, const std::string& name) {
  if (!MayDescend(model.lineage, start.lineage) || model.num_updates < start.num_updates ||
      model.num_topics() < start.num_topics() ||
      model.layout->shared_phi != start.layout->shared_phi) {
    throw InvalidArgument(name + " did not begin as a copy of start. Copy or save the start " +
                          "before either model learns more");
  }
}

// The counters of a state, addressed by the rows of another layout.
class CountsByName {
 public:
  CountsByName(const ModelState& state, const Layout& layout) : state_(state), layout_(layout) {
    for (const Block& block : layout.vocabulary->blocks()) {
      blocks_.push_back(state.layout->vocabulary->FindBlock(block));
    }
  }

  // Empty for a vertex that the state has not met.
  std::span<const float> operator[](VertexId row) const {
    const std::optional<BlockId> block = blocks_[layout_.vocabulary->block_of(row)];
    if (!block) return {};
    const auto own = state_.layout->vocabulary->Find(*block, layout_.vocabulary->name(row));
    return own && !state_.layout->IsUnseen(*own) ? (*state_.counts)[*own]
                                                 : std::span<const float>();
  }

 private:
  const ModelState& state_;
  const Layout& layout_;
  std::vector<std::optional<BlockId>> blocks_;
};

// n = own + other - (what both still hold of the start). Notes the vertices that neither has met.
Matrix MergedCounts(const ModelState& own, const ModelState& other, const ModelState& start,
                    Layout& layout, ProcessorPool& pool) {
  const auto share_in_both = static_cast<float>(std::exp(
      start.lineage.forgetting - std::max(own.lineage.forgetting, other.lineage.forgetting)));
  const CountsByName first(own, layout), second(other, layout), common(start, layout);
  const size_t common_topics = start.num_topics();
  Matrix counts(layout.vocabulary->size(), layout.num_topics());
  for (VertexId row = 0; row < counts.rows(); ++row) {
    if (row % 1024 == 0) pool.CheckStop();
    const std::span<const float> a = first[row], b = second[row], both = common[row];
    const BlockId block = layout.vocabulary->block_of(row);
    const RowRange rows = layout.block_rows[block];
    if (a.empty() && b.empty()) layout.unseen[block].push_back(row - rows.begin);
    // EM cannot revive a zero, so where a topic has not met the vertex it starts as a new one does.
    std::ranges::fill(counts[row], 1 / static_cast<float>(rows.size()));
    std::ranges::copy(a, counts.data(row));
    if (b.empty()) continue;
    std::ranges::copy(b.subspan(common_topics), counts.data(row) + own.num_topics());
    for (size_t t = 0; t < common_topics; ++t) {
      if (a.empty()) {
        counts[row][t] = b[t];
      } else {
        // A model that dropped the vertex and met it again holds less than the start.
        counts[row][t] +=
            b[t] - (both.empty() ? 0 : std::min({share_in_both * both[t], a[t], b[t]}));
      }
    }
  }
  return counts;
}

// Those that `other` has added, and empty where `own` has taken the name.
std::vector<std::string> AddedTopics(const Layout& own, const Layout& other, size_t common_topics) {
  std::vector names(other.topic_names.begin() + common_topics, other.topic_names.end());
  for (std::string& name : names) {
    if (std::ranges::count(own.topic_names, name) > 0) name.clear();
  }
  return names;
}

}  // namespace

void MasterModel::Merge(const MasterModel& other_model, const MasterModel& start_model,
                        const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  const auto own = state(), other = other_model.state(), start = start_model.state();
  RequireDescent(*own, *start, "this model");
  RequireDescent(*other, *start, "the other model");
  if (ShareNewData(own->lineage, other->lineage, start->lineage)) {
    monitor.Warn(
        "both models have fitted the same collection since start, so it now counts twice. Were "
        "they merged already, or did they part later than start?");
  }
  const auto settings = std::make_shared<const ModelOptions>(
      WithTopicNames(*options(), AddedTopics(*own->layout, *other->layout, start->num_topics())));
  Layout layout = Joined(*own->layout, *other->layout);
  layout.topic_names = settings->topic_names;
  RequireMemory(
      3.0 * static_cast<double>(Matrix::BytesFor(layout.vocabulary->size(), layout.num_topics())),
      "merging models");
  ProcessorPool pool(settings->num_threads, monitor);
  auto counts = std::make_shared<Matrix>(MergedCounts(*own, *other, *start, layout, pool));

  // The M-step adds priors and regularizers, which need a Phi to start from.
  ModelState merged = *own;
  const auto phi = std::make_shared<Matrix>(*counts);
  NormaliseBlocks(layout, *phi);
  merged.counts = merged.phi = phi;
  merged.topic_mass = std::make_shared<Matrix>(ColumnSums(*phi, layout));
  if (!merged.phi_prior.empty()) {
    merged.phi_prior.resize(layout.block_rows.size(), own->phi_prior.back());
  }
  merged.layout = std::make_shared<Layout>(std::move(layout));
  ExtendThetaPrior(merged);
  StateStore work;
  work.Publish(std::move(merged));
  MStep(*settings, work, pool).Update(std::move(counts), {});

  merged = *work.state();
  merged.lineage = MergedLineage(own->lineage, other->lineage);
  impl_->store.unfinished.reset();
  impl_->Replace(settings, {std::make_shared<ModelState>(std::move(merged)), history()});
}

}  // namespace transartm
