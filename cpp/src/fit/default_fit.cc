#include "fit/default_fit.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

#include "base/hash.h"
#include "em/learning.h"
#include "fit/folds.h"
#include "fit/knob.h"
#include "fit/plan.h"
#include "fit/priors.h"
#include "fit/sampler.h"
#include "fit/start.h"

namespace transartm {
namespace {

const size_t kInnerPasses = Knob("it", 4);
// The most that one fold may replace of the counters.
const double kLargestStep = Knob("rho", 0.7);
// A fold has enough edges for its E-step to outweigh the M-step, and enough containers to be fair
// to every topic.
const size_t kFoldEdgesPerRow = Knob("fr", 4);
constexpr size_t kFewestFoldContainers = 16;
constexpr size_t kMostFolds = 256;
// The likelihood, and with it the history, is followed on this many edges.
constexpr size_t kSampleEdges = 40'000;
// Optional steps end when a pass adds less than this to the mean log-likelihood.
const double kLeastGain = Knob("tol", 3e-4);
// One topic for each edge is too coarse where edges stand for more transactions than this.
constexpr double kMostSampledCount = 3;

template <typename Kind>
bool HasRegularizer(const ModelOptions& options, bool sparsing_only = false) {
  return std::any_of(
      options.regularizers.begin(), options.regularizers.end(), [&](const auto& each) {
        return dynamic_cast<const Kind*>(each.get()) && (!sparsing_only || each->sparses());
      });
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
        folds_(Folds(
            data_,
            std::min({kMostFolds, data_.num_containers() / kFewestFoldContainers,
                      std::max<size_t>(4, data_.num_edges() /
                                              (kFoldEdgesPerRow * layout_->vocabulary->size()))}))),
        sample_(Sample(data_, kSampleEdges)),
        plan_(PlanFit({data_.num_edges(),
                       scale_.mean_count <= kMostSampledCount && layout_->num_topics() > 1 &&
                           !HasRegularizer<EdgeRegularizer>(training.options),
                       Sampler::IsSparse(training), options.max_passes})),
        priors_(InitialPriors(*layout_, scale_)) {}

  Evaluation Run() {
    size_t next = Resume(training_.checkpoints.TakeStart());
    if (next == 0) Start();
    size_t passes = 0;
    while (true) {
      const FitStep& step = plan_[next];
      const bool is_last = ++next == plan_.size();
      Take(step, next, is_last);
      LearnFromTheta(training_);
      if (is_last) return Score(WholeBatches(0, data_.num_batches()), nullptr);

      const double before = log_likelihood_;
      Observe();
      if (Knob("log", 0))
        fprintf(stderr, "k%d %.2fs ppl %.0f a %.2f b %.4f\n", step.kind, clock() / 1e6,
                std::exp(-log_likelihood_), priors_.alpha * layout_->num_topics(),
                priors_.betas[0]);
      if (step.optional &&
          log_likelihood_ - before < kLeastGain * static_cast<double>(step.passes)) {
        while (plan_[next].optional) ++next;
      }
      training_.monitor.Report({"passes", passes += step.passes});
      if (training_.checkpoints.Due()) training_.checkpoints.Save(Mark(next));
    }
  }

 private:
  void Start() {
    UsePriors(priors_, false);
    const std::vector<BatchPart> candidates =
        Sample(data_, std::max(kSampleEdges, 2 * layout_->num_topics() * data_.num_edges() /
                                                 data_.num_containers()));
    Update(StartingCounters(training_, scale_, candidates, e_step_, m_step_), {.partial = true});
  }

  void Take(const FitStep& step, size_t number, bool is_last) {
    UsePriors(priors_, false);
    std::shared_ptr<Matrix> counters;
    Blend blend;
    if (step.kind == FitStep::kOnline) {
      for (const std::vector<BatchPart>& fold : folds_) {
        if (counters) Update(std::move(counters), {blend.decay, blend.weight, false, true});
        counters = m_step_.ZeroCounters();
        const double share = CountLeftOut(fold, *counters);
        const double rho = folds_.size() == 1 ? 1 : std::min(kLargestStep, share / step.memory);
        blend = {1 - rho, share > 0 ? rho / share : 0};
      }
    } else if (step.kind == FitStep::kOffline) {
      counters = m_step_.ZeroCounters();
      CountLeftOut(WholeBatches(0, data_.num_batches()), *counters);
    } else {
      counters = Sweep(step, number);
      blend.weight = 1 / static_cast<double>(step.earlier_samples + 1);
      blend.decay = 1 - blend.weight;
    }
    if (is_last) UsePriors(priors_, true);
    Update(std::move(counters), blend);
  }

  // Returns the share of the collection's edges that the parts hold.
  double CountLeftOut(std::vector<BatchPart> parts, Matrix& counters) {
    size_t edges = 0;
    e_step_.Run(*training_.store.state(), {.parts = std::move(parts),
                                           .counters = &counters,
                                           .left_out_passes = kInnerPasses,
                                           .on_window = [&](const Window& window) {
                                             edges += window.last_edge() - window.first_edge();
                                           }});
    return static_cast<double>(edges) / static_cast<double>(data_.num_edges());
  }

  std::shared_ptr<Matrix> Sweep(const FitStep& step, size_t number) {
    Sampler::Round round{*phi_sums_, training_.store.state()->theta_prior, priors_.betas,
                         step.passes, Combine(training_.options.seed, number)};
    const std::vector<float> hot = HotBetas(*layout_, scale_);
    for (size_t block = 0; block < hot.size(); ++block) {
      float& beta = round.phi_prior[block];
      if (step.kind == FitStep::kSweeps) beta = std::min<float>(hot[block], beta * Knob("bm", 1));
      beta *= std::pow(std::max(hot[block] / beta, 1.f), static_cast<float>(step.heat));
    }
    if (step.kind == FitStep::kDraw) {
      sampler_.emplace(training_, e_step_, m_step_).Start(round);
    } else {
      sampler_->Run(round);
    }
    return sampler_->Count();
  }

  void Update(std::shared_ptr<Matrix> counters, const Blend& blend) {
    phi_sums_ = std::make_shared<Matrix>(
        ToMatrix(m_step_.Update(std::move(counters), blend), layout_->num_topics()));
  }

  // A sparsing regularizer asks for zeros, which a prior in the result would fill in again.
  void UsePriors(const Priors& priors, bool for_result) {
    ModelState state = *training_.store.state();
    state.theta_prior.assign(layout_->num_topics(), static_cast<float>(priors.alpha));
    state.phi_prior = priors.betas;
    if (for_result) {
      for (float& beta : state.phi_prior) beta *= Knob("bfin", 0.25);
      if (HasRegularizer<ThetaRegularizer>(training_.options, true)) state.theta_prior.clear();
      if (HasRegularizer<PhiRegularizer>(training_.options, true)) state.phi_prior.clear();
    }
    training_.store.Publish(std::move(state));
  }

  // Scores the current Phi on the sample, and learns the priors.
  void Observe() {
    AlphaLearner learner(layout_->num_topics(), scale_, e_step_.vertices(), priors_.alpha);
    const Likelihood total =
        Score(sample_, [&](const Window& window) { learner.Add(window); }).Total();
    log_likelihood_ = total.known_weight > 0 ? total.log_likelihood / total.known_weight : 0;
    if (training_.store.state()->num_updates < Knob("learn", 4)) return;
    priors_ = {learner.Estimate(), LearnBetas(*training_.store.state(), scale_, priors_.betas)};
  }

  Evaluation Score(std::vector<BatchPart> parts, std::function<void(const Window&)> on_window) {
    const std::shared_ptr<const ModelState> state = training_.store.state();
    Evaluation evaluation =
        e_step_.Run(*state, {.parts = std::move(parts), .on_window = std::move(on_window)});
    training_.pool.RunToEnd(
        1, [&](size_t, size_t) { m_step_.Record(evaluation, state->num_updates); });
    return evaluation;
  }

  Bookmark Mark(size_t next) {
    std::vector<double> numbers = {log_likelihood_, priors_.alpha};
    numbers.insert(numbers.end(), priors_.betas.begin(), priors_.betas.end());
    Bookmark bookmark{next, {{"phi_sums", phi_sums_}}};
    bookmark.attachments["numbers"].assign(reinterpret_cast<const char*>(numbers.data()),
                                           numbers.size() * sizeof(double));
    if (plan_[next].kind == FitStep::kSweeps)
      bookmark.attachments["topics"] = sampler_->topics().ToBytes();
    return bookmark;
  }

  // Returns the number of steps done.
  size_t Resume(Bookmark bookmark) {
    if (bookmark.step == 0) return 0;
    std::vector<double> numbers(2 + priors_.betas.size());
    const std::string& bytes = bookmark.attachments["numbers"];
    phi_sums_ = bookmark.matrices["phi_sums"];
    if (bookmark.step >= plan_.size() || bytes.size() != numbers.size() * sizeof(double) ||
        !phi_sums_ || phi_sums_->rows() != priors_.betas.size() ||
        phi_sums_->columns() != layout_->num_topics()) {
      throw FormatError("the checkpoint does not hold the state of this fit");
    }
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    log_likelihood_ = numbers[0];
    priors_ = {numbers[1], {numbers.begin() + 2, numbers.end()}};
    if (plan_[bookmark.step].kind == FitStep::kSweeps) {
      sampler_.emplace(training_, e_step_, m_step_)
          .topics()
          .Restore(bookmark.attachments["topics"], layout_->num_topics());
    }
    return bookmark.step;
  }

  const Training& training_;
  const Collection& data_;
  std::shared_ptr<const Layout> layout_;
  EStep e_step_;
  MStep m_step_;
  DataScale scale_;
  std::vector<std::vector<BatchPart>> folds_;
  std::vector<BatchPart> sample_;
  std::vector<FitStep> plan_;

  Priors priors_;
  double log_likelihood_ = 0;
  std::shared_ptr<const Matrix> phi_sums_;
  std::optional<Sampler> sampler_;
};

}  // namespace

Evaluation RunDefaultFit(const Training& training, const FitOptions& options) {
  return DefaultFit(training, options).Run();
}

}  // namespace transartm
