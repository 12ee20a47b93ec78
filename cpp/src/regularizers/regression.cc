#include "transartm/regularizers/regression.h"

#include <numeric>

#include "base/settings.h"
#include "regularizers/least_squares.h"

namespace transartm {
namespace {

// What a model keeps: the summary of the observations, with w less the mean target in its last row.
const Matrix* Learnt(const ModelState& model, const std::string& name) {
  const auto found = model.learnt.find(name);
  const bool fits =
      found != model.learnt.end() && LeastSquares::IsSummary(*found->second, model.num_topics());
  return fits ? found->second.get() : nullptr;
}

std::span<const float> Deviations(const Matrix& learnt) {
  return learnt[learnt.rows() - 1].first(learnt.columns() - 1);
}

double MeanTarget(const Matrix& learnt) { return learnt[learnt.rows() - 2].back(); }

}  // namespace

class Regression::Learner : public ThetaLearner {
 public:
  Learner(const Regression& owner, const ModelState& model, double decay)
      : owner_(owner),
        mask_(model.layout->TopicMask(owner.options().scope, owner.name())),
        squares_(model.num_topics(), owner.mean_) {
    if (const Matrix* learnt = Learnt(model, owner.name())) squares_.Add(*learnt, decay);
  }

  void Add(std::string_view container_id, std::span<const float> theta) override {
    const auto found = owner_.positions_.find(container_id);
    if (found == owner_.positions_.end()) return;
    squares_.Add(theta, owner_.targets_[found->second]);
    has_news_ = true;
  }

  std::shared_ptr<const Matrix> Finish() override {
    if (!has_news_) return nullptr;
    const auto [slopes, intercept] = squares_.Solve(mask_, owner_.ridge_);
    auto learnt = std::make_shared<Matrix>(squares_.Summary());
    for (size_t t = 0; t < slopes.size(); ++t) {
      (*learnt)[learnt->rows() - 1][t] =
          static_cast<float>(slopes[t] + intercept - MeanTarget(*learnt));
    }
    return learnt;
  }

 private:
  const Regression& owner_;
  std::vector<float> mask_;
  LeastSquares squares_;
  bool has_news_ = false;
};

Regression::Regression(RegularizerOptions options, std::vector<std::string> container_ids,
                       std::vector<double> targets, double ridge)
    : ThetaRegularizer(kKind, std::move(options)),
      container_ids_(std::move(container_ids)),
      targets_(std::move(targets)),
      ridge_(ridge) {
  if (container_ids_.size() != targets_.size()) {
    throw InvalidArgument(name() + ": targets needs one number for each container");
  }
  RequireRange(name() + ": ridge", ridge_, 0, 1e15);
  for (const auto* schedule : {&this->options().tau, &this->options().strength}) {
    for (const double value : *schedule) RequireRange(name() + ": the coefficient", value, 0, 1e30);
  }
  const auto count = static_cast<double>(targets_.size());
  mean_ = std::accumulate(targets_.begin(), targets_.end(), 0.0) / count;
  for (size_t i = 0; i < targets_.size(); ++i) {
    if (!(std::abs(targets_[i]) <= 1e15)) {
      throw InvalidArgument(name() + ": the target of " + Quote(container_ids_[i]) + " is " +
                            FormatNumber(targets_[i]) + ". Leave out containers that have none, " +
                            "and keep the rest within 1e15");
    }
    if (!positions_.emplace(container_ids_[i], i).second) {
      throw InvalidArgument(name() + ": " + Quote(container_ids_[i]) + " has two targets");
    }
    variance_ += (targets_[i] - mean_) * (targets_[i] - mean_) / count;
  }
  if (!(variance_ > 0)) throw InvalidArgument(name() + ": targets needs two different values");
}

Regression::Regression(const Parameters& parameters)
    : Regression(RegularizerOptions::From(parameters), parameters.Strings("targets.container"),
                 parameters.Numbers("targets.target"), parameters.Number("ridge", kRidge)) {}

void Regression::Describe(Parameters& parameters) const {
  parameters.Set("targets.container", container_ids_);
  parameters.Set("targets.target", targets_);
  parameters.Set("ridge", ridge_);
}

std::unique_ptr<ThetaLearner> Regression::StartLearning(const ModelState& model,
                                                        double decay) const {
  return std::make_unique<Learner>(*this, model, decay);
}

// theta_td dR/dtheta_td = 2 (y_d - w.theta) theta_td (w_t - w.theta), along the simplex. The error
// is the one that remains after this step, so no coefficient overshoots.
ThetaRegularizer::Term Regression::Prepare(const BatchContext& context) const {
  const Matrix* learnt = Learnt(context.model, name());
  std::vector<std::optional<double>> targets(context.batch.num_containers());
  for (size_t d = 0; d < targets.size() && learnt; ++d) {
    const auto found = positions_.find(context.batch.container_ids[d]);
    if (found != positions_.end()) targets[d] = targets_[found->second] - MeanTarget(*learnt);
  }
  return [this, learnt, targets = std::move(targets), mask = context.topic_mask,
          coefficient = Coefficient(context.model.num_updates)](const ContainerState& state,
                                                                std::span<float> out) {
    std::fill(out.begin(), out.end(), 0.f);
    if (!targets[state.container]) return;
    const std::span<const float> w = Deviations(*learnt);
    double mass = 0, counted = 0, share = 0, first_moment = 0, second_moment = 0;
    for (size_t t = 0; t < w.size(); ++t) {
      mass += state.counts[t];
      counted += state.counts[t] * w[t];
      const double theta = mask[t] * state.theta[t];
      share += theta;
      first_moment += theta * w[t];
      second_moment += theta * w[t] * w[t];
    }
    if (mass == 0 || share == 0) return;
    const double center = first_moment / share;
    const double spread = std::max(0.0, second_moment - center * first_moment);
    const double unit = has_strength() ? mass / variance_ : 1;
    const double error =
        (*targets[state.container] - counted / mass) / (1 + 2 * coefficient * unit * spread / mass);
    for (size_t t = 0; t < w.size(); ++t) {
      out[t] = static_cast<float>(2 * unit * error * state.theta[t] * (w[t] - center));
    }
  };
}

std::vector<double> Regression::Weights(const ModelState& model) const {
  const Matrix* learnt = Learnt(model, name());
  if (!learnt) throw NotFitted(name() + " has no weights yet: fit the model with it first");
  std::vector<double> weights;
  for (const float deviation : Deviations(*learnt))
    weights.push_back(deviation + MeanTarget(*learnt));
  return weights;
}

std::vector<double> Regression::Predict(const ModelState& model, const Matrix& theta) const {
  if (theta.columns() != Weights(model).size()) {
    throw InvalidArgument("theta must have a column for each of the model's topics");
  }
  const Matrix& learnt = *Learnt(model, name());
  const std::span<const float> w = Deviations(learnt);
  std::vector<double> targets;
  for (size_t d = 0; d < theta.rows(); ++d) {
    targets.push_back(MeanTarget(learnt) +
                      std::inner_product(w.begin(), w.end(), theta.data(d), 0.0));
  }
  return targets;
}

}  // namespace transartm
