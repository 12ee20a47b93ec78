#include "model/stored_parts.h"

#include <typeinfo>

#include "base/text.h"
#include "transartm/error.h"
#include "transartm/user_defined.h"

namespace transartm {
namespace {

// The parameter that marks a part. Its value tells the base class.
const std::string kMark = "user_defined";

[[noreturn]] void RefuseMissing(const std::string& name) {
  throw Error("the model was saved with the user-defined " + Quote(name) +
              ", whose code is not in the file. Give it back with restore, or remove it from the " +
              "model's regularizers or scores");
}

template <typename Base, typename Options>
class StandIn : public Base, public Missing {
 public:
  explicit StandIn(const Spec& spec)
      : Base(spec.kind, Options::From(spec.parameters)), parameters_(spec.parameters) {}

 private:
  void Describe(Parameters& parameters) const override { parameters = parameters_; }

  Parameters parameters_;
};

struct MissingOfPhi : StandIn<PhiRegularizer, RegularizerOptions> {
  using StandIn::StandIn;
  Term Prepare(const PhiContext&) const override { RefuseMissing(name()); }
};

struct MissingOfTheta : StandIn<ThetaRegularizer, RegularizerOptions> {
  using StandIn::StandIn;
  Term Prepare(const BatchContext&) const override { RefuseMissing(name()); }
};

struct MissingOfEdges : StandIn<EdgeRegularizer, RegularizerOptions> {
  using StandIn::StandIn;
  Term Prepare(const BatchContext&, double) const override { RefuseMissing(name()); }
};

struct MissingScore : StandIn<Score, ScoreOptions> {
  using StandIn::StandIn;
  NamedValues Evaluate(const ScoreContext&) const override { RefuseMissing(name()); }
};

// Comparing types also catches a subclass of ours, and a kind that has the name of one of ours.
template <typename Part>
Spec Marked(const Part& part, std::shared_ptr<Part> (*make)(const Spec&), const std::string& base) {
  Spec spec = part.ToSpec();
  try {
    const std::shared_ptr<Part> rebuilt = make(spec);
    const Part& ours = *rebuilt;
    if (typeid(ours) == typeid(part)) return spec;
  } catch (const InvalidArgument&) {
    // The library has no such kind.
  }
  spec.parameters.Set(kMark, base);
  return spec;
}

bool IsMarked(const Spec& spec) { return !spec.parameters.String(kMark).empty(); }

}  // namespace

std::shared_ptr<Regularizer> MakeMissingRegularizer(const Spec& spec) {
  const std::string base = spec.parameters.String(kMark);
  if (base == "phi") return std::make_shared<MissingOfPhi>(spec);
  if (base == "theta") return std::make_shared<MissingOfTheta>(spec);
  return std::make_shared<MissingOfEdges>(spec);
}

std::shared_ptr<Score> MakeMissingScore(const Spec& spec) {
  return std::make_shared<MissingScore>(spec);
}

Spec StoredSpec(const Regularizer& regularizer) {
  const bool of_phi = dynamic_cast<const PhiRegularizer*>(&regularizer);
  const bool of_theta = dynamic_cast<const ThetaRegularizer*>(&regularizer);
  return Marked(regularizer, &MakeRegularizer, of_phi ? "phi" : of_theta ? "theta" : "edges");
}

Spec StoredSpec(const Score& score) { return Marked(score, &MakeScore, "score"); }

std::shared_ptr<Regularizer> StoredRegularizer(const Spec& spec) {
  return IsMarked(spec) ? MakeMissingRegularizer(spec) : MakeRegularizer(spec);
}

std::shared_ptr<Score> StoredScore(const Spec& spec) {
  return IsMarked(spec) ? MakeMissingScore(spec) : MakeScore(spec);
}

void RequireNoneMissing(const ModelOptions& options) {
  const auto check = [](const auto& parts) {
    for (const auto& part : parts) {
      if (dynamic_cast<const Missing*>(part.get())) RefuseMissing(part->name());
    }
  };
  check(options.regularizers);
  check(options.scores);
}

}  // namespace transartm
