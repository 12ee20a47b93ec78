// The members of Master that leave its Phi as it is.

#include <algorithm>

#include "base/text.h"
#include "bigartm/corpus_pass.h"
#include "bigartm/master_support.h"
#include "bigartm/parent_pass.h"
#include "bigartm/phi_scores.h"
#include "bigartm/states.h"
#include "bigartm/translation.h"
#include "data/for_each_container.h"
#include "em/phi_terms.h"
#include "io/text_fields.h"
#include "model/checks.h"
#include "transartm/error.h"
#include "transartm/prediction.h"
#include "transartm/segments.h"

namespace transartm::bigartm {
namespace {

// The options are under the names of `layout`.
MasterModel ModelOf(ModelState state, Layout layout, ModelOptions options, bool has_transactions) {
  for (const auto& [type, weight] : options.transaction_weights)
    layout.transaction_types.insert(type);
  for (const auto& [modality, weight] : options.modality_weights)
    layout.single_modalities.insert(modality);
  // A weight of 1 says nothing, and would tie the model to data with that name.
  std::erase_if(options.transaction_weights, [](const auto& entry) { return entry.second == 1; });
  std::erase_if(options.modality_weights, [](const auto& entry) { return entry.second == 1; });
  options.num_document_passes += has_transactions;
  state.layout = std::make_shared<Layout>(std::move(layout));
  return {std::move(options), std::make_shared<ModelState>(std::move(state))};
}

bool HasTypes(const std::set<std::string>& types) {
  return std::ranges::any_of(types,
                             [](const std::string& type) { return type != kBigArtmDefaultType; });
}

MasterModel ModelFor(const Master& master, const Corpus& data, const Settings& settings,
                     const Monitor& monitor) {
  const ModelState state = CurrentState(master, settings);
  const ModelOptions options = OptionsFor(settings, *state.layout, TypesOf(data), monitor);
  RequireKnown(*state.layout, data.collection, VertexMap(*state.layout, options, data.collection));
  return ModelOf(state, *state.layout, options, HasTypes(TypesOf(data)));
}

// Calls visit(container, its id) for each in turn.
template <typename Visit>
void ForEachItem(const Corpus& data, const Monitor& monitor, Visit visit) {
  std::vector<int32_t> ids;
  for (const auto& of_batch : data.item_ids)
    ids.insert(ids.end(), of_batch.begin(), of_batch.end());
  ForEachContainer(data.collection, monitor, [&](const ContainerView& container) {
    visit(container, ids[container.position]);
  });
}

bool Holds(const ContainerView& container, const Vocabulary& vocabulary,
           const std::string& class_id, const std::string& token) {
  for (size_t x = container.first_edge; x < container.last_edge; ++x) {
    for (const VertexId vertex : container.batch.edge(x)) {
      if (vocabulary.name(vertex) == token &&
          vocabulary.blocks()[vocabulary.block_of(vertex)].modality == class_id)
        return true;
    }
  }
  return false;
}

}  // namespace

void RequireDistinctNames(const Settings& settings) {
  if (std::set{settings.phi_name, settings.counts_name, settings.theta_name}.size() < 3)
    throw InvalidArgument("Phi, the counters and theta_name need different names");
}

ModelState CurrentState(const Master& master, const Settings& settings) {
  const TokenMatrix& phi = master.matrix(settings.phi_name);
  return StateOf(phi, master.matrices.contains(settings.counts_name)
                          ? master.matrix(settings.counts_name)
                          : phi);
}

std::shared_ptr<const Matrix> ReusedPsi(const Master& master, const Settings& settings) {
  const bool suits = settings.parent && master.psi &&
                     master.psi->rows() == settings.parent->topic_names.size() &&
                     master.psi->columns() == master.matrix(settings.phi_name).topic_names.size();
  return suits && settings.reuse_theta ? master.psi : nullptr;
}

std::set<std::string> TypesOf(const Corpus& data) {
  const std::vector<std::string> types = data.collection.vocabulary().Types();
  return {types.begin(), types.end()};
}

void RequireKnown(const Layout& layout, const Collection& data, const VertexMap& vertices) {
  if (!vertices.any_known()) throw InvalidArgument(NothingKnown(layout, data));
  for (BlockId block = 0; block < data.vocabulary().blocks().size(); ++block) {
    if (vertices.Factor(block, data.statistics().joint_weights[block] > 0 ? 2 : 1) > 0 &&
        layout.BlockFor(data.vocabulary().blocks()[block]))
      return;
  }
  throw InvalidArgument(
      "class_ids and transaction_typenames give no token a weight. The data has the classes " +
      QuoteList(data.vocabulary().Modalities()) + " and the types " +
      QuoteList(data.vocabulary().Types()));
}

const TokenMatrix& Master::matrix(const std::string& name) const {
  const auto found = matrices.find(name);
  if (found == matrices.end())
    throw NotFitted("the model has no matrix " + Quote(name) +
                    ": initialize, fit or load it first");
  return found->second;
}

void Master::RenameTopics(const std::vector<std::string>& from,
                          const std::vector<std::string>& to) {
  CheckTopicNames(to);
  if (from.size() != to.size()) {
    throw InvalidArgument("topic_names needs " + std::to_string(from.size()) +
                          " names; reshape_topics changes their number");
  }
  for (auto& [name, values] : matrices) {
    if (values.topic_names == from) values.topic_names = to;
  }
  for (auto& [id, table] : theta_cache) {
    if (table->columns != from) continue;
    table = std::make_shared<DocumentTable>(
        DocumentTable{table->ids, table->titles, to, table->values});
  }
}

void Master::KeepTheta(const ThetaCache& theta, const Settings& settings) {
  if (theta.empty()) return;
  const std::vector<std::string>& topics = theta[0].second->columns;
  if (!settings.theta_name.empty()) {
    RequireDistinctNames(settings);
    const auto earlier = matrices.find(settings.theta_name);
    const bool suits = earlier != matrices.end() && earlier->second.topic_names == topics;
    matrices.insert_or_assign(settings.theta_name,
                              ByTitle(Joined(theta), suits ? &earlier->second : nullptr));
  }
  std::set<std::string_view> ids;
  for (const auto& [id, table] : theta) ids.insert(id);
  std::erase_if(theta_cache, [&](const auto& entry) {
    return ids.contains(entry.first) || entry.second->columns != topics;
  });
  theta_cache.insert(theta_cache.end(), theta.begin(), theta.end());
}

ThetaCache Master::Process(const Corpus& data, const Settings& settings,
                           const std::string& counts_name, bool keep_theta,
                           const Monitor& monitor) {
  const ModelState state = CurrentState(*this, settings);
  const ModelOptions options = OptionsFor(settings, *state.layout, TypesOf(data), monitor);
  ProcessorPool pool(settings.num_threads, monitor);
  EStep e_step(options, *state.layout, data.collection, pool);
  RequireKnown(*state.layout, data.collection, e_step.vertices());
  CorpusPass pass(data, settings, *state.layout, e_step.vertices(), *this, keep_theta, monitor);
  const auto counters = counts_name.empty()
                            ? nullptr
                            : std::make_shared<Matrix>(state.phi->rows(), state.num_topics());
  const size_t count = data.collection.num_batches();
  DocumentSums sums(settings);
  pass.Run(e_step, state,
           {.parts = WholeBatches(0, count),
            .counters = counters.get(),
            .on_batch = [&](size_t index) { monitor.Report({"batches", index + 1, count}); }},
           sums);
  document_scores.clear();
  sums.Report(settings, document_scores);
  if (counters)
    matrices[counts_name] = {state.layout->topic_names, matrix(settings.phi_name).tokens, counters};
  return pass.theta();
}

TokenMatrix Master::Regularize(const Settings& settings, const Monitor& monitor) const {
  const ModelState state = StateOf(matrix(settings.phi_name), matrix(settings.counts_name));
  const ModelOptions options = OptionsFor(settings, *state.layout, {}, monitor);
  ProcessorPool pool(settings.num_threads, monitor);
  RowTasks rows(*state.layout, pool);
  const PhiTerms terms(options, state, rows, pool);
  const auto sum = std::make_shared<Matrix>(state.phi->rows(), state.num_topics());
  rows.ForEach([&](const RowTasks::Tile& tile) {
    terms.AddTo(sum->data(tile.rows.begin), tile, sum->data(tile.rows.begin));
  });
  return {state.layout->topic_names, matrix(settings.phi_name).tokens, sum};
}

DocumentTable Master::TransactionTopics(const Corpus& data, const Settings& settings,
                                        const Monitor& monitor) const {
  DocumentTable table{.columns = matrix(settings.phi_name).topic_names,
                      .values = transartm::TransactionTopics(
                          ModelFor(*this, data, settings, monitor), data.collection, monitor)};
  ForEachItem(data, monitor, [&](const ContainerView& container, int32_t id) {
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      table.ids.push_back(id);
      table.titles.push_back(container.id);
    }
  });
  return table;
}

DocumentTable Master::Predict(const Corpus& data, const Settings& settings,
                              const std::string& class_id, const Monitor& monitor) {
  const MasterModel model = ModelFor(*this, data, settings, monitor);
  Prediction prediction =
      transartm::Predict(model, data.collection, {.modality = class_id}, monitor);
  DocumentTable table{.titles = std::move(prediction.container_ids),
                      .values = std::move(prediction.values)};
  const std::shared_ptr<const Layout> layout = model.state()->layout;
  const RowRange rows = layout->block_rows[prediction.block];
  for (VertexId row = rows.begin; row < rows.end; ++row)
    table.columns.emplace_back(layout->vocabulary->name(row));

  DocumentSums sums(settings);
  ForEachItem(data, monitor, [&](const ContainerView& container, int32_t id) {
    table.ids.push_back(id);
    const std::span<const float> shares = table.values[container.position];
    const std::string& best = table.columns[std::ranges::max_element(shares) - shares.begin()];
    sums.wrong_labels += !Holds(container, data.collection.vocabulary(), class_id, best);
    ++sums.predicted_labels;
  });
  ScoreValues values;
  sums.Report(settings, values);
  for (const Part& score : settings.scores) {
    const std::string name = score.spec.parameters.String("name");
    if (score.spec.kind == "ClassPrecision") document_scores[name] = values[name];
  }
  return table;
}

DocumentTable Master::Psi(const Settings& settings, const Monitor& monitor) const {
  if (!settings.parent) throw InvalidArgument("the model has no parent");
  const ModelState state = CurrentState(*this, settings);
  ProcessorPool pool(settings.num_threads, monitor);
  DocumentTable table{
      .columns = state.layout->topic_names,
      .values = ParentPass(settings, *state.layout, pool, monitor)
                    .Run(state, ReusedPsi(*this, settings).get(), nullptr, nullptr)};
  for (const std::string& name : settings.parent->topic_names) {
    table.ids.push_back(static_cast<int32_t>(table.titles.size()));
    table.titles.push_back(name);
  }
  return table;
}

ScoreValues Master::Scores(const Settings& settings, const Monitor& monitor) const {
  const ModelState state = CurrentState(*this, settings);
  ScoreValues values;
  DocumentSums(settings).Report(settings, values);
  for (auto& [name, fields] : values) {
    if (document_scores.contains(name)) fields = document_scores.at(name);
  }
  PhiScores(*this, settings, *state.layout, monitor).Measure(state, values);
  return values;
}

MasterModel Master::ToMasterModel(const Settings& settings, const Monitor& monitor) const {
  const ModelState state = CurrentState(*this, settings);
  std::set<std::string> types = transaction_types;
  for (const auto& [type, weight] : settings.type_weights) types.insert(type);
  if (types.empty()) types.emplace(kBigArtmDefaultType);
  Vocabulary names;
  for (const Block& block : state.layout->vocabulary->blocks()) names.AddBlock(block);
  for (const std::string& type : types) names.AddBlock({type, ""});
  const Renaming renaming(Renaming::kToNative, names);
  Layout layout = *state.layout;
  layout.vocabulary = renaming.Renamed(*layout.vocabulary);
  return ModelOf(state, std::move(layout),
                 OptionsFor(settings, *state.layout, types, monitor, &renaming), HasTypes(types));
}

}  // namespace transartm::bigartm
