#include "model/storage.h"

#include <charconv>

#include "base/settings.h"
#include "model/layouts.h"
#include "model/lineage.h"
#include "model/stored_parts.h"

namespace transartm {
namespace {

constexpr std::string_view kGroupPrefix = "topic_group.";
constexpr std::string_view kLearntPrefix = "learnt.";

void StoreOptions(const ModelOptions& options, StoredModel& stored) {
  stored.topic_names = options.topic_names;
  Parameters& settings = stored.settings;
  for (const auto& [group, members] : options.topic_groups) {
    settings.Set(std::string(kGroupPrefix) + group, members);
  }
  settings.Set("seed", std::to_string(options.seed));  // a double would round it
  settings.Set("num_threads", static_cast<double>(options.num_threads));
  SetMap(settings, "transaction_weights", options.transaction_weights);
  SetMap(settings, "modality_weights", options.modality_weights);
  settings.Set("shared_phi", options.shared_phi);
  settings.Set("num_document_passes", static_cast<double>(options.num_document_passes));
  if (options.theta_tolerance) settings.Set("theta_tolerance", *options.theta_tolerance);
  for (const auto& item : options.regularizers) stored.regularizers.push_back(StoredSpec(*item));
  for (const auto& item : options.scores) stored.scores.push_back(StoredSpec(*item));
}

void StoreState(const ModelState& state, StoredModel& stored) {
  const Layout& layout = *state.layout;
  stored.vocabulary = layout.vocabulary;
  stored.metadata = *layout.metadata;
  stored.matrices = {
      {"phi", state.phi}, {"counts", state.counts}, {"topic_mass", state.topic_mass}};
  for (const auto& [name, matrix] : state.learnt) {
    stored.matrices[std::string(kLearntPrefix) + name] = matrix;
  }
  Parameters& settings = stored.settings;
  settings.Set("transaction_types",
               std::vector(layout.transaction_types.begin(), layout.transaction_types.end()));
  settings.Set("single_modalities",
               std::vector(layout.single_modalities.begin(), layout.single_modalities.end()));
  settings.Set("theta_prior",
               std::vector<double>(state.theta_prior.begin(), state.theta_prior.end()));
  settings.Set("phi_prior", std::vector<double>(state.phi_prior.begin(), state.phi_prior.end()));
  for (const auto& [block, positions] : layout.unseen) {
    settings.Set("unseen." + std::to_string(block),
                 std::vector<double>(positions.begin(), positions.end()));
  }
  settings.Set("num_updates", static_cast<double>(state.num_updates));
  settings.Set("num_online_updates", static_cast<double>(state.num_online_updates));
  StoreLineage(state.lineage, settings);
}

std::shared_ptr<const Matrix> MatrixFrom(const StoredModel& stored, const std::string& name,
                                         size_t rows) {
  const auto found = stored.matrices.find(name);
  if (found == stored.matrices.end() || found->second->rows() != rows ||
      found->second->columns() != stored.topic_names.size()) {
    throw InvalidArgument("the matrix " + Quote(name) + " is missing or has the wrong shape");
  }
  return found->second;
}

std::vector<float> PriorFrom(const Parameters& settings, const std::string& name, size_t size) {
  const std::vector<double> values = settings.Numbers(name);
  if (!values.empty() && values.size() != size)
    throw InvalidArgument(name + " has the wrong length");
  for (const double value : values) RequireRange(name, value, 0, 1e30);
  return {values.begin(), values.end()};
}

}  // namespace

StoredModel ToStored(const ModelOptions& options, StateStore::Content content) {
  StoredModel stored;
  StoreOptions(options, stored);
  if (content.state) StoreState(*content.state, stored);
  stored.history = std::move(content.history);
  return stored;
}

ModelOptions OptionsFrom(const StoredModel& stored) {
  const Parameters& settings = stored.settings;
  ModelOptions options{.num_topics = stored.topic_names.size(), .topic_names = stored.topic_names};
  for (const auto& [name, value] : settings.values()) {
    if (name.starts_with(kGroupPrefix)) {
      options.topic_groups[name.substr(kGroupPrefix.size())] = settings.Strings(name);
    }
  }
  const std::string seed = settings.String("seed");
  if (std::from_chars(seed.data(), seed.data() + seed.size(), options.seed).ec != std::errc()) {
    throw InvalidArgument("the seed is not a number");
  }
  options.num_threads = settings.Count("num_threads", 0);
  options.transaction_weights = GetMap(settings, "transaction_weights");
  options.modality_weights = GetMap(settings, "modality_weights");
  options.shared_phi = settings.Flag("shared_phi");
  options.num_document_passes = settings.Count("num_document_passes", 0);
  options.theta_tolerance = settings.OptionalNumber("theta_tolerance");
  for (const Spec& spec : stored.regularizers)
    options.regularizers.push_back(StoredRegularizer(spec));
  for (const Spec& spec : stored.scores) options.scores.push_back(StoredScore(spec));
  return options;
}

StateStore::Content ContentFrom(const StoredModel& stored, const ModelOptions& options) {
  if (!stored.matrices.contains("phi")) return {nullptr, stored.history};
  const Parameters& settings = stored.settings;
  Layout layout = *EmptyState(options).layout;
  layout.vocabulary = stored.vocabulary;
  layout.block_rows = BlockRows(*stored.vocabulary);
  for (const std::string& type : settings.Strings("transaction_types")) {
    layout.transaction_types.insert(type);
  }
  for (const std::string& modality : settings.Strings("single_modalities")) {
    layout.single_modalities.insert(modality);
  }
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    for (const double position : settings.Numbers("unseen." + std::to_string(block))) {
      RequireRange("unseen", position, 0, static_cast<double>(layout.block_rows[block].size()) - 1);
      layout.unseen[block].push_back(static_cast<uint32_t>(position));
    }
  }
  layout.metadata = std::make_shared<Metadata>(stored.metadata);

  const size_t num_blocks = layout.block_rows.size();
  ModelState state{std::make_shared<Layout>(std::move(layout)),
                   MatrixFrom(stored, "phi", stored.vocabulary->size()),
                   MatrixFrom(stored, "counts", stored.vocabulary->size()),
                   MatrixFrom(stored, "topic_mass", num_blocks),
                   PriorFrom(settings, "theta_prior", options.num_topics),
                   PriorFrom(settings, "phi_prior", num_blocks),
                   settings.Count("num_updates", 0),
                   settings.Count("num_online_updates", 0)};
  state.lineage = LineageFrom(settings);
  for (const auto& [name, matrix] : stored.matrices) {
    if (name.starts_with(kLearntPrefix)) state.learnt[name.substr(kLearntPrefix.size())] = matrix;
  }
  return {std::make_shared<ModelState>(std::move(state)), stored.history};
}

}  // namespace transartm
