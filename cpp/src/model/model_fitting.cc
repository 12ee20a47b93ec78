// The members of MasterModel that fit it.

#include <algorithm>
#include <cmath>

#include "base/memory.h"
#include "base/settings.h"

#include "em/learning.h"
#include "em/schedule.h"
#include "em/vertex_map.h"
#include "fit/default_fit.h"
#include "fit/priors.h"
#include "model/checkpoint_file.h"
#include "model/checks.h"
#include "model/layouts.h"
#include "model/lineage.h"
#include "model/model_impl.h"
#include "model/partial_fit.h"
#include "model/reshaping.h"
#include "model/rollback.h"
#include "model/score_recording.h"
#include "model/stored_parts.h"
#include "model/training_containers.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

enum class Start { kAfresh, kGoOn, kGrow };

// Checks the settings against the data, and returns the state that the fit starts from.
ModelState StartingState(const ModelOptions& options, const std::shared_ptr<const ModelState>& old,
                         const Collection& data, Start start, size_t num_matrices,
                         ProcessorPool& pool) {
  if (data.num_edges() == 0) throw InvalidArgument("the collection has no transactions to fit");
  if (!old) start = Start::kAfresh;
  ModelState state = start == Start::kAfresh ? EmptyState(options) : *old;
  if (start == Start::kAfresh) state.lineage = NewLineage(data, options.seed, options.num_topics);
  Layout layout =
      start == Start::kGoOn ? Acquainted(*state.layout, data) : Extended(*state.layout, data);
  NoteUnseen(*state.layout, data, layout);
  RequireNoneMissing(options);
  CheckOrder(options, data);
  CheckNames(options, layout);
  CheckModalityWeights(options, layout);
  MatchTrainingContainers(options, data, layout);
  if (start == Start::kGoOn) {
    if (!VertexMap(layout, options, data).any_known()) {
      throw InvalidArgument(NothingKnown(layout, data));
    }
    state.theta_prior.clear();
    state.phi_prior.clear();
  }
  YieldToSparsing(options, state);
  const size_t rows = layout.vocabulary->size();
  const size_t held = state.phi->empty() ? 0 : state.phi == state.counts ? 1 : 2;
  RequireMemory(static_cast<double>(num_matrices * Matrix::BytesFor(rows, options.num_topics) -
                                    held * Matrix::BytesFor(state.phi->rows(), options.num_topics)),
                "fitting " + std::to_string(rows) + " vertices x " +
                    std::to_string(options.num_topics) + " topics");
  return WithLayout(state, std::move(layout), options.seed, pool);
}

struct Call {
  std::string_view name;
  Start start;
  size_t num_matrices = 3;  // shaped as Phi, at the peak
  Checkpoint checkpoint;
  std::vector<double> settings;  // as CheckpointFile takes them
  const Collection* validation = nullptr;
};

void Train(const ModelOptions& options, StateStore& store, const Collection& data, const Call& call,
           const Monitor& monitor, const std::function<Evaluation(const Training&)>& estimator) {
  ProcessorPool pool(options.num_threads, monitor);
  // The model changes only once nothing can be refused any more.
  StateStore start;
  // Otherwise the history stays where it is, since many short calls would copy it again and again.
  const bool replaces_history = call.start == Start::kAfresh || !call.checkpoint.path.empty();
  if (call.start != Start::kAfresh) {
    start.Replace(replaces_history ? store.content() : StateStore::Content{store.state()});
  }
  start.Publish(StartingState(options, start.state(), data, call.start, call.num_matrices, pool));
  const ModelOptions recording =
      WithScoredData(options, *start.state()->layout, data, call.validation, pool);
  CheckpointFile checkpoints(call.checkpoint, call.name, call.settings, options, data, start, store,
                             monitor);
  Rollback rollback(store, call.start == Start::kAfresh);
  if (replaces_history) {
    store.Replace(start.Replace({}));
  } else {
    store.Publish(*start.Replace({}).state);
  }
  if (checkpoints.finished()) return store.unfinished.reset();

  Monitor watching = monitor;
  watching.on_progress = [&](const Progress& progress) {
    if (store.state()->num_updates > 0) rollback.ForgetOldModel();
    monitor.Report(progress);
  };
  const Training training{recording, data, store, pool, watching, checkpoints};
  const Evaluation evaluation = estimator(training);
  if (call.start != Start::kGrow) LearnFromTheta(training);
  ModelState fitted = *store.state();
  if (call.start == Start::kAfresh) NoteFoundTopics(fitted);
  NoteCounted(data, fitted.lineage);
  store.Publish(std::move(fitted));
  checkpoints.Finish();
  WarnAfterFit(*store.state(), evaluation, monitor);
}

void RunEm(const ModelOptions& options, StateStore& store, const Collection& data, Call call,
           const Schedule& schedule, const Monitor& monitor) {
  call.num_matrices += schedule.asynchronous;
  call.settings = schedule.batch_weights;
  call.settings.push_back(schedule.asynchronous);
  for (size_t i = 0; i < schedule.num_steps && !call.checkpoint.path.empty(); ++i) {
    const Schedule::Step step = schedule.step(i);
    call.settings.insert(call.settings.end(), {static_cast<double>(step.last_batch),
                                               step.blend.decay, step.blend.weight});
  }
  Train(options, store, data, call, monitor,
        [&](const Training& training) { return RunSchedule(training, schedule); });
}

}  // namespace

void MasterModel::Fit(const Collection& data, const FitOptions& fit, const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  if (fit.max_passes) RequireRange("max_passes", static_cast<double>(*fit.max_passes), 1, 1e9);
  const Call call{.name = "fit",
                  .start = Start::kAfresh,
                  .checkpoint = fit.checkpoint,
                  .settings = {static_cast<double>(fit.max_passes.value_or(0))},
                  .validation = fit.validation};
  Train(*options(), impl_->store, data, call, monitor,
        [&](const Training& training) { return RunDefaultFit(training, fit); });
}

void MasterModel::Initialize(const Collection& data, const Monitor& monitor) {
  const Impl::Writer writer(*impl_);

  ProcessorPool pool(options()->num_threads, monitor);
  impl_->store.Replace({std::make_shared<ModelState>(
      StartingState(*options(), nullptr, data, Start::kAfresh, 1, pool))});
}

void MasterModel::FitOffline(const Collection& data, const OfflineOptions& offline,
                             const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  RunEm(*options(), impl_->store, data,
        {.name = "fit_offline",
         .start = Start::kGoOn,
         .checkpoint = offline.checkpoint,
         .validation = offline.validation},
        OfflineSchedule(offline, data.num_batches()), monitor);
}

void MasterModel::FitOnline(const Collection& data, const OnlineOptions& online,
                            const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  const auto origin = InterruptedAt(online.checkpoint, impl_->store);
  const uint64_t updates_so_far = origin     ? origin->num_online_updates
                                  : fitted() ? state()->num_online_updates
                                             : 0;
  RunEm(*options(), impl_->store, data,
        {.name = "fit_online",
         .start = Start::kGoOn,
         .checkpoint = online.checkpoint,
         .validation = online.validation},
        OnlineSchedule(online, data.num_batches(), updates_so_far), monitor);
}

void MasterModel::PartialFit(const Collection& data, double decay, const Monitor& monitor) {
  PartialFit(data, PartialFitOptions{.decay = decay}, monitor);
}

void MasterModel::PartialFit(const Collection& data, const PartialFitOptions& partial,
                             const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  Check(partial);
  // The work is done aside, so that readers never meet vertices or topics that are not yet learnt.
  StateStore work;
  work.Replace(impl_->store.content());
  std::shared_ptr<const ModelOptions> settings = options();
  if (!partial.new_topics.empty()) {
    WithTopicNames(*settings, partial.new_topics);  // refuses bad names before the search
    ProcessorPool pool(settings->num_threads, monitor);
    const ModelState grown = StartingState(*settings, state(), data, Start::kGrow, 4, pool);
    const std::vector<TopicSeed> seeds = FindTopicSeeds(*this, data, partial, pool);
    settings = std::make_shared<ModelOptions>(
        WithTopicNames(*settings, std::span(partial.new_topics).first(seeds.size())));
    if (!seeds.empty()) work.Publish(WithTopics(grown, *settings, data, seeds));
  }
  const auto publish = [&] {
    StateStore::Content content = work.content();
    if (Thin(content.history)) work.Replace(content);
    impl_->store.unfinished.reset();
    impl_->Replace(settings, std::move(content));
  };
  // A warning may be turned into an exception, which must not cost the update.
  std::vector<std::string> warnings;
  Monitor deferring = monitor;
  deferring.on_warning = [&](const std::string& warning) { warnings.push_back(warning); };
  const bool at_once = settings->num_topics > options()->num_topics;
  Train(WithPast(*settings, partial.past), work, data,
        {.name = "partial_fit",
         .start = Start::kGrow,
         .num_matrices = PassesOf(partial, work.state().get()) > 1 ? 6u : 5u},
        deferring, [&](const Training& training) {
          return RunPartialFit(training, partial, at_once, publish);
        });
  publish();
  for (const std::string& warning : warnings) monitor.Warn(warning);
}

void MasterModel::Update(Matrix counts, double decay, double weight, const Monitor& monitor) {
  const Impl::Writer writer(*impl_);
  RequireRange("decay", decay, 0, 1);
  RequireRange("weight", weight, 0, kMaxTypeWeight);
  const auto settings = options();
  ProcessorPool pool(settings->num_threads, monitor);
  Rollback rollback(impl_->store, false);
  {
    ModelState plain = WithAllSeen(*state());
    if (counts.rows() != plain.phi->rows() || counts.columns() != plain.num_topics()) {
      throw InvalidArgument("counts must have the shape of Phi, " +
                            std::to_string(plain.phi->rows()) + " x " +
                            std::to_string(plain.num_topics()));
    }
    if (!std::all_of(counts.data(), counts.data(counts.rows()), [](float n) { return n >= 0; })) {
      throw InvalidArgument("counts must not be negative or NaN");
    }
    plain.theta_prior.clear();
    plain.phi_prior.clear();
    impl_->store.Publish(std::move(plain));
  }
  MStep(*settings, impl_->store, pool)
      .Update(std::make_shared<Matrix>(std::move(counts)), {decay, weight});
  WarnAfterFit(*state(), {}, monitor);
}

}  // namespace transartm
