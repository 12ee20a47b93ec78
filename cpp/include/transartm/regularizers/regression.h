#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = -tau * sum_d (y_d - sum_t w_t theta_td)^2 over the training containers that have a target.
// The targets act in fitting only. After each update the weights w are refitted by ridge
// regression on Theta as it is inferred without the targets, which is how new containers come.
// They are kept in the model's state. With `strength`, tau is that times the container's weight,
// divided by the variance of the targets.
class Regression : public ThetaRegularizer {
 public:
  static constexpr const char* kKind = "regression";
  static constexpr double kRidge = 0.1;

  // Throws InvalidArgument for a repeated id, or targets that are not finite or all the same.
  Regression(RegularizerOptions options, std::vector<std::string> container_ids,
             std::vector<double> targets, double ridge = kRidge);
  explicit Regression(const Parameters& parameters);

  Term Prepare(const BatchContext& context) const override;
  const ContainerIndex* training_containers() const override { return &positions_; }
  std::unique_ptr<ThetaLearner> StartLearning(const ModelState& model, double decay) const override;

  // w_t: the target of a container of that topic alone. Topics outside the scope share one value.
  // Throws NotFitted if the model has not been fitted with this regularizer.
  std::vector<double> Weights(const ModelState& model) const;
  // The target of each row of Theta.
  std::vector<double> Predict(const ModelState& model, const Matrix& theta) const;

 private:
  class Learner;

  void Describe(Parameters& parameters) const override;
  bool scales_itself() const override { return true; }

  std::vector<std::string> container_ids_;
  std::vector<double> targets_;
  double ridge_;
  ContainerIndex positions_;
  double mean_ = 0;
  double variance_ = 0;
};

}  // namespace transartm
