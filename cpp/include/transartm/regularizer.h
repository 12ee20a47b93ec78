#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "transartm/batch.h"
#include "transartm/model_state.h"
#include "transartm/parameters.h"

namespace transartm {

// What every regularizer takes. Give `tau` or `strength`: one value, or a schedule with one for
// each update of Phi whose last value holds from then on.
struct RegularizerOptions {
  // The absolute coefficient of R.
  std::vector<double> tau;
  // The size of the addition as a share of the counters' mass: that of the block for Phi, and of
  // the container for Theta. It means the same on any collection.
  std::vector<double> strength;
  // For Phi with `strength`: 1 takes the share of each topic's own mass, 0 of their joint mass.
  double gamma = 1;
  Scope scope;
  // For messages and for finding it again. By default its kind.
  std::string name;

  static RegularizerOptions From(const Parameters& parameters);
};

// Derive from PhiRegularizer, ThetaRegularizer or EdgeRegularizer. The engine applies the scope and
// the coefficient. A regularizer is immutable and may serve several models and threads at once.
class Regularizer {
 public:
  virtual ~Regularizer() = default;

  const std::string& kind() const { return kind_; }
  const std::string& name() const { return options_.name.empty() ? kind_ : options_.name; }
  const RegularizerOptions& options() const { return options_; }
  bool has_strength() const { return !options_.strength.empty(); }
  // Whether the engine scales the term until its size is `strength` times the counters' mass.
  bool relative() const { return has_strength() && !scales_itself(); }
  // tau or strength, for the update that follows `num_updates` earlier ones.
  double Coefficient(uint64_t num_updates) const;
  Spec ToSpec() const;
  // True if it is there to make zeros. Fit then leaves its own smoothing out of the result.
  virtual bool sparses() const { return false; }
  // True if it gives no topic of its scope a meaning of its own. Fit may then merge and split them.
  virtual bool treats_topics_alike() const { return false; }
  // The end of the schedule.
  double FinalCoefficient() const { return Coefficient(UINT64_MAX); }

 protected:
  // Throws InvalidArgument for bad options.
  Regularizer(std::string kind, RegularizerOptions options);
  // Adds the subclass's own settings, for saving.
  virtual void Describe(Parameters&) const {}
  // True if, given `strength`, the term is already that of strength 1. This suits a term that must
  // fade as its aim is met.
  virtual bool scales_itself() const { return false; }

 private:
  std::string kind_;
  RegularizerOptions options_;
};

// Runs task(0) to task(count - 1) on the fit's threads. For results that do not depend on their
// number, divide the work by its size alone.
using ParallelFor = std::function<void(size_t count, const std::function<void(size_t)>& task)>;

// Everything here outlives the term that is prepared from it.
struct PhiContext {
  // Phi from before this update, with the new counts.
  const ModelState& model;
  // The scope.
  std::span<const BlockId> blocks;
  std::span<const float> topic_mask;
  const ParallelFor& parallel_for;
};

class PhiRegularizer : public Regularizer {
 public:
  // Writes phi_vt dR/dphi_vt, for tau = 1, of some rows of a block. `out` has the stride of Phi and
  // holds old finite values: set the first num_topics of each row. Called concurrently, and more
  // than once for a row.
  using Term = std::function<void(BlockId block, RowRange rows, float* out)>;
  // Called once for each update.
  virtual Term Prepare(const PhiContext& context) const = 0;

 protected:
  using Regularizer::Regularizer;
};

// Everything here outlives the term that is prepared from it.
struct BatchContext {
  // Its `counts` may be null; `topic_mass` is always there.
  const ModelState& model;
  // In Fit it may be a selection from a batch of the collection, so know containers by their ids.
  const Batch& batch;
  // Names the batch's vertex ids.
  const Vocabulary& vocabulary;

  std::span<const float> topic_mask;
};

// A container in the middle of an inner pass.
struct ContainerState {
  size_t container;  // within the batch
  size_t inner_pass;
  std::span<const float> theta;   // from before this pass
  std::span<const float> counts;  // n_td of this pass; not yet known to an EdgeRegularizer
};

// Estimates the parameters of a regularizer from Theta.
class ThetaLearner {
 public:
  virtual ~ThetaLearner() = default;
  // Called for one container after another.
  virtual void Add(std::string_view container_id, std::span<const float> theta) = 0;
  // What to keep in ModelState::learnt; null keeps what is there.
  virtual std::shared_ptr<const Matrix> Finish() = 0;
};

// Container ids, each with a number of the regularizer's choosing.
using ContainerIndex = std::map<std::string, size_t, std::less<>>;

class ThetaRegularizer : public Regularizer {
 public:
  // Writes theta_td dR/dtheta_td, for tau = 1, to every element of `out`. Called concurrently.
  using Term = std::function<void(const ContainerState& state, std::span<float> out)>;
  // Called once for each batch, in fitting and in inference.
  virtual Term Prepare(const BatchContext& context) const = 0;
  // True if the term reads only `state.container`. It is then called once for each container.
  virtual bool constant() const { return false; }
  // Not null (nor empty) if it knows of particular training containers, such as their targets. It
  // then acts in fitting only, so that a new container with one of these ids is left alone.
  virtual const ContainerIndex* training_containers() const { return nullptr; }
  // Not null if R has parameters to learn. After each update the learner sees Theta as Transform
  // infers it; `decay` is the share of what was learnt before that is to count.
  virtual std::unique_ptr<ThetaLearner> StartLearning(const ModelState&, double /*decay*/) const {
    return nullptr;
  }

 protected:
  ThetaRegularizer(std::string kind, RegularizerOptions options);
};

// p_tdx of one container: a row for each edge, in the batch's order.
struct EdgePosteriors {
  float* values;
  size_t num_edges;
  size_t stride;
};

class EdgeRegularizer : public Regularizer {
 public:
  // Reshapes p_tdx in place after every E-step, applying the coefficient and the scope itself.
  // Called concurrently.
  using Term = std::function<void(const ContainerState& state, EdgePosteriors posteriors)>;
  // Called once for each batch, in fitting and in inference.
  virtual Term Prepare(const BatchContext& context, double coefficient) const = 0;

 protected:
  using Regularizer::Regularizer;
};

// Builds one of the library's regularizers from its kind and parameters.
std::shared_ptr<Regularizer> MakeRegularizer(const Spec& spec);

}  // namespace transartm
