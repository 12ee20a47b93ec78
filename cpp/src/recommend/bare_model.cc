// The top N of a MasterModel.

#include "data/for_each_container.h"
#include "recommend/top_n.h"
#include "transartm/error.h"
#include "transartm/recommender.h"

namespace transartm {
namespace {

using namespace recommend;

// The row of Phi, or kNone.
uint32_t RowOf(const Layout& layout, BlockId block, std::string_view name) {
  const std::optional<VertexId> row = layout.vocabulary->Find(block, name);
  return row && !layout.IsUnseen(*row) ? *row : kNone;
}

// Each container's items in transactions of the type, or with shared Phi and no type, of any.
Rows<uint32_t> SeenItems(const Layout& layout, BlockId block, std::string_view type,
                         const Collection& data, const Monitor& monitor) {
  const Vocabulary& vocabulary = data.vocabulary();
  std::vector<bool> is_target;
  for (const Block& theirs : vocabulary.blocks()) {
    is_target.push_back(layout.BlockFor(theirs) == block && (type.empty() || theirs.type == type));
  }
  std::vector<uint32_t> rows(vocabulary.size(), kNone);
  for (VertexId v = 0; v < rows.size(); ++v) {
    if (is_target[vocabulary.block_of(v)]) rows[v] = RowOf(layout, block, vocabulary.name(v));
  }
  Rows<uint32_t> seen;
  ForEachContainer(data, {.should_stop = monitor.should_stop}, [&](const ContainerView& container) {
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      for (const VertexId v : container.batch.edge(x)) {
        if (rows[v] != kNone) seen.values.push_back(rows[v] - layout.block_rows[block].begin);
      }
    }
    seen.EndRow();
  });
  return seen;
}

}  // namespace

Recommendations Recommend(const MasterModel& model, const Collection& data, std::string_view target,
                          std::string_view transaction_type, const RecommendOptions& options,
                          const Monitor& monitor) {
  if (options.explain > 0) throw InvalidArgument("explain needs a Recommender");
  const MasterModel snapshot = model;
  const std::shared_ptr<const ModelState> state = snapshot.state();
  const Layout& layout = *state->layout;
  const BlockId block = layout.OnlyBlock(target, transaction_type);
  const auto& [type, modality] = layout.vocabulary->blocks()[block];
  const RowRange rows = layout.block_rows[block];
  const size_t topics = layout.num_topics(), num_queries = data.num_containers();

  const auto candidates = FindCandidates(
      options,
      [&](std::string_view name) {
        const uint32_t row = RowOf(layout, block, name);
        return row == kNone ? kNone : static_cast<uint32_t>(row - rows.begin);
      },
      monitor);
  std::vector<std::vector<uint32_t>> given_rows;
  for (const GivenVertex& given : options.given) {
    const BlockId theirs = layout.OnlyBlock(given.modality, type);
    given_rows.push_back(FindGiven(
        given, num_queries, [&](std::string_view name) { return RowOf(layout, theirs, name); },
        monitor));
  }
  std::vector<Answer> answers =
      RoomForAnswers(num_queries, options.n, candidates ? candidates->size() : rows.size());
  const Matrix theta = snapshot.Transform(data, monitor).values;
  Rows<uint32_t> seen;
  if (options.exclude_seen) seen = SeenItems(layout, block, transaction_type, data, monitor);
  const auto unseen = layout.unseen.find(block);

  ProcessorPool pool(snapshot.options()->num_threads, monitor);
  const ItemPanels panels(
      rows.size(), topics,
      [&](size_t item, float* row) { std::ranges::copy((*state->phi)[rows.begin + item], row); },
      pool);
  panels.Score(
      num_queries,
      [&](size_t q, size_t, float* out) {
        std::ranges::copy(theta[q], out);
        for (const std::vector<uint32_t>& given : given_rows) {
          if (given[q] != kNone) Condition({out, topics}, state->phi->data(given[q]));
        }
      },
      [&](size_t q, size_t, const float*, float* scores) {
        if (options.exclude_seen) {
          for (const uint32_t item : seen[q]) scores[item] = kExcluded;
        }
        if (unseen != layout.unseen.end()) {
          for (const uint32_t item : unseen->second) scores[item] = kExcluded;
        }
        answers[q].items = TopN({scores, rows.size()}, options.n, candidates);
      },
      pool);
  return Collect(std::move(answers), modality, [&](uint32_t item) {
    return layout.vocabulary->name(static_cast<VertexId>(rows.begin + item));
  });
}

}  // namespace transartm
