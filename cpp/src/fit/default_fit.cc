#include "fit/default_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.h"
#include "em/learning.h"
#include "fit/fit_state.h"
#include "fit/folds.h"
#include "fit/has_regularizer.h"
#include "fit/plan.h"
#include "fit/regroup.h"
#include "fit/sampler.h"
#include "fit/start.h"

namespace transartm {
namespace {

constexpr double kInnerPasses = 4;
constexpr double kMostInnerPasses = 24;
constexpr float kLeastSharpenedShare = 0.8f;
// The most that one fold may replace of the counters.
constexpr double kLargestStep = 0.7;
// The likelihood, and with it the history, is followed on this many edges.
constexpr size_t kSampleEdges = 40'000;
constexpr size_t kLastSampleEdges = 1'000'000;
constexpr size_t kRegroupEdgesPerTopic = 2000;
constexpr size_t kMostRegroupedTopics = 512;
// Topics must have formed before priors can be learnt from them.
constexpr uint64_t kUpdatesBeforeLearning = 4;
// A pass improves if it adds this much to the mean log-likelihood.
constexpr double kLeastGain = 3e-4;
// Where more edges than this change topic in a sweep, their posteriors are too broad for EM to
// stand in for sampling, and further passes of it lose what the sampler found.
constexpr double kMostUnrest = 0.46;
// One topic for each edge is too coarse where edges stand for more transactions than this.
constexpr double kMostSampledCount = 3;

FitShape ShapeOf(const Training& training, const DataScale& scale, const std::vector<bool>& movable,
                 const FitOptions& options) {
  const size_t topics = training.options.num_topics;
  return {.num_edges = training.data.num_edges(),
          .can_sample = topics > 1 && scale.mean_count <= kMostSampledCount,
          .can_regroup = std::ranges::count(movable, true) > 2 && topics <= kMostRegroupedTopics,
          .em_cost = Sampler::EmCost(training),
          .reshapes = Has<EdgeRegularizer>(training.options),
          .max_passes = options.max_passes};
}

class DefaultFit {
 public:
  DefaultFit(const Training& training, const FitOptions& options)
      : training_(training),
        data_(training.data),
        layout_(training.store.state()->layout),
        e_step_(training.options, *layout_, data_, training.pool),
        m_step_(training.options, training.store, training.pool),
        scale_(*layout_, e_step_.vertices(), data_),
        movable_(MovableTopics(training.options, *layout_)),
        plan_(PlanFit(ShapeOf(training, scale_, movable_, options))) {}

  Evaluation Run() {
    Begin(training_.checkpoints.TakeStart());
    for (size_t passes = 0;;) {
      added_prior_ = training_.store.state()->phi_prior;
      const FitStep& step = NextStep();
      const bool is_last = state_.next_step == plan_.size();
      Take(step, is_last);
      LearnFromTheta(training_);
      if (is_last) return ScoreResult();
      Observe(step);
      training_.monitor.Report({"passes", passes += step.passes});
      if (training_.checkpoints.Due()) {
        Bookmark bookmark = state_.ToBookmark();
        if (NeedsTopics()) bookmark.attachments["topics"] = sampler_->topics().ToBytes();
        training_.checkpoints.Save(std::move(bookmark));
      }
    }
  }

 private:
  void Begin(Bookmark bookmark) {
    if (bookmark.step == 0) {
      state_.priors = InitialPriors(*layout_, scale_);
      PublishPriors(false);
      Update(StartingCounters(training_, scale_, kSampleEdges, e_step_, m_step_),
             {.partial = true});
      return;
    }
    state_ = FitState::From(bookmark, *layout_, plan_.size());
    if (NeedsTopics()) {
      sampler_.emplace(training_, scale_, e_step_, m_step_);
      sampler_->topics().Restore(bookmark.attachments["topics"], layout_->num_topics());
    }
  }

  bool NeedsTopics() const { return plan_[state_.next_step].kind == FitStep::kSweeps; }

  const FitStep& NextStep() {
    size_t& next = state_.next_step;
    PublishPriors(false);
    while (!Holds(plan_[next].condition)) {
      for (const FitStep::Condition failed = plan_[next].condition;
           plan_[next].condition == failed;)
        ++next;
    }
    return plan_[next++];
  }

  bool Holds(FitStep::Condition condition) {
    if (condition == FitStep::kIfRegrouped) return Regroup();
    if (condition == FitStep::kIfImproving) return state_.gain >= kLeastGain * scale_.own_share;
    return condition == FitStep::kAlways || state_.unrest <= kMostUnrest;
  }

  void Take(const FitStep& step, bool is_last) {
    std::shared_ptr<Matrix> counters;
    Blend blend;
    if (step.kind == FitStep::kOnline) {
      const auto folds = Folds(data_, layout_->vocabulary->size());
      for (const std::vector<BatchPart>& fold : folds) {
        if (counters) Update(std::move(counters), {blend.decay, blend.weight, false, true});
        counters = m_step_.ZeroCounters();
        const double share = Count(step, fold, *counters);
        const double rho = folds.size() == 1 ? 1 : std::min(kLargestStep, share / step.memory);
        blend = {1 - rho, share > 0 ? rho / share : 0};
      }
    } else if (step.kind == FitStep::kOffline) {
      counters = m_step_.ZeroCounters();
      Count(step, WholeBatches(0, data_.num_batches()), *counters);
    } else {
      counters = Sweep(step);
      blend.weight = 1 / static_cast<double>(step.earlier_samples + 1);
      blend.decay = 1 - blend.weight;
    }
    if (is_last) PublishPriors(true);
    Update(std::move(counters), blend);
  }

  LeftOut LeftOutOf(FitStep::Inference inference) const {
    if (inference == FitStep::kReshaped) return {};
    // Where containers share their vertices and differ in the counts, theta forms slowly, and is
    // known too well to be sharpened.
    const float share = scale_.own_share;
    return {static_cast<size_t>(std::lround(std::min(kInnerPasses / share, kMostInnerPasses))),
            share, inference == FitStep::kSharpened && share >= kLeastSharpenedShare};
  }

  // Returns the share of the collection's edges that the parts hold.
  double Count(const FitStep& step, std::vector<BatchPart> parts, Matrix& counters) {
    size_t edges = 0;
    e_step_.Run(*training_.store.state(), {.parts = std::move(parts),
                                           .counters = &counters,
                                           .left_out = LeftOutOf(step.inference),
                                           .num_edges = &edges});
    return static_cast<double>(edges) / static_cast<double>(data_.num_edges());
  }

  std::shared_ptr<Matrix> Sweep(const FitStep& step) {
    const Sampler::Round round{*state_.phi_sums, added_prior_,
                               SamplingBetas(*layout_, scale_, state_.priors.betas, step.heat),
                               step.passes, Combine(training_.options.seed, state_.next_step)};
    if (step.kind == FitStep::kDraw) {
      sampler_.emplace(training_, scale_, e_step_, m_step_).Start(round);
    } else {
      state_.unrest = sampler_->Run(round);
    }
    return sampler_->Count();
  }

  // Returns whether any topic changed.
  bool Regroup() {
    Regrouper regrouper(layout_->num_topics(), e_step_.vertices());
    e_step_.Run(*training_.store.state(),
                {.parts = Sample(
                     data_, std::max(kSampleEdges, kRegroupEdgesPerTopic * layout_->num_topics())),
                 .left_out = LeftOutOf(FitStep::kLeftOut),
                 .on_window = [&](const Window& window) { regrouper.Add(window); }});
    std::shared_ptr<Matrix> counters = m_step_.SpareMatrix();
    std::copy_n(training_.store.state()->counts->data(), counters->rows() * counters->stride(),
                counters->data());
    if (regrouper.Regroup(*counters, movable_, Combine(training_.options.seed, state_.next_step),
                          training_.pool) == 0)
      return false;
    Update(std::move(counters), {.partial = true});
    return true;
  }

  void Update(std::shared_ptr<Matrix> counters, const Blend& blend) {
    state_.phi_sums = std::make_shared<Matrix>(
        ToMatrix(m_step_.Update(std::move(counters), blend), layout_->num_topics()));
  }

  void PublishPriors(bool for_result) {
    ModelState model = *training_.store.state();
    model.theta_prior = state_.priors.alphas;
    model.phi_prior = for_result ? ResultBetas(state_.priors.betas) : state_.priors.betas;
    if (for_result) YieldToSparsing(training_.options, model);
    training_.store.Publish(std::move(model));
  }

  // Scores the current Phi on the sample, and learns the priors.
  void Observe(const FitStep& step) {
    AlphaLearner learner(scale_, e_step_.vertices(), state_.priors.alphas);
    const Evaluation evaluation =
        Score(Sample(data_, kSampleEdges), [&](const Window& window) { learner.Add(window); });
    const double before = std::exchange(state_.log_likelihood, -evaluation.Total().LogPerplexity());
    state_.gain = (state_.log_likelihood - before) / static_cast<double>(step.passes);
    const std::shared_ptr<const ModelState> model = training_.store.state();
    if (model->num_updates < kUpdatesBeforeLearning) return;
    // With regularizers, it is for them to say which topics are background.
    state_.priors = {learner.Estimate(!training_.options.regularizers.empty()),
                     LearnBetas(*model, scale_, state_.priors.betas)};
  }

  // Regularizers can empty containers, which must all be named. Otherwise a large sample will do.
  Evaluation ScoreResult() {
    const ModelOptions& options = training_.options;
    const bool whole = !options.regularizers.empty();
    return Score(Sample(data_, whole ? data_.num_edges() : kLastSampleEdges), nullptr);
  }

  Evaluation Score(std::vector<BatchPart> parts, std::function<void(const Window&)> on_window) {
    const std::shared_ptr<const ModelState> model = training_.store.state();
    Evaluation evaluation =
        e_step_.Run(*model, {.parts = std::move(parts), .on_window = std::move(on_window)});
    training_.pool.RunToEnd(
        1, [&](size_t, size_t) { m_step_.Record(evaluation, model->num_updates); });
    return evaluation;
  }

  const Training& training_;
  const Collection& data_;
  const std::shared_ptr<const Layout> layout_;
  EStep e_step_;
  MStep m_step_;
  const DataScale scale_;
  const std::vector<bool> movable_;
  const std::vector<FitStep> plan_;
  FitState state_;
  std::vector<float> added_prior_;  // by the M-step that ended the last step
  std::optional<Sampler> sampler_;
};

}  // namespace

Evaluation RunDefaultFit(const Training& training, const FitOptions& options) {
  return DefaultFit(training, options).Run();
}

}  // namespace transartm
