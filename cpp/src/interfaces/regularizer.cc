#include "transartm/regularizer.h"

#include <algorithm>

#include "base/settings.h"
#include "interfaces/scope_parameters.h"

namespace transartm {

RegularizerOptions RegularizerOptions::From(const Parameters& parameters) {
  return {parameters.Numbers("tau"), parameters.Numbers("strength"), parameters.Number("gamma", 1),
          ReadScope(parameters), parameters.String("name")};
}

Regularizer::Regularizer(std::string kind, RegularizerOptions options)
    : kind_(std::move(kind)), options_(std::move(options)) {
  if (options_.tau.empty() == options_.strength.empty()) {
    throw InvalidArgument(name() + ": give either strength (a share of the counters' mass) or " +
                          "tau (an absolute coefficient)");
  }
  RequireFinite(name() + ": tau", options_.tau);
  RequireFinite(name() + ": strength", options_.strength);
  RequireRange(name() + ": gamma", options_.gamma, 0, 1);
}

double Regularizer::Coefficient(uint64_t num_updates) const {
  const std::vector<double>& schedule = has_strength() ? options_.strength : options_.tau;
  return schedule[std::min<uint64_t>(num_updates, schedule.size() - 1)];
}

Spec Regularizer::ToSpec() const {
  Parameters parameters = NameAndScope(options_.name, options_.scope);
  parameters.Set("tau", options_.tau);
  parameters.Set("strength", options_.strength);
  parameters.Set("gamma", options_.gamma);
  Describe(parameters);
  return {kind_, std::move(parameters)};
}

ThetaRegularizer::ThetaRegularizer(std::string kind, RegularizerOptions options)
    : Regularizer(std::move(kind), std::move(options)) {
  const Scope& scope = this->options().scope;
  if (!scope.modalities.empty() || !scope.transaction_types.empty()) {
    throw InvalidArgument(name() + ": Theta is common to all modalities and transaction types, " +
                          "so its regularizers can be limited to topics only");
  }
}

}  // namespace transartm
