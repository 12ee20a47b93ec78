#include <algorithm>

#include "transartm/cluster.h"
#include "transartm/regularizer.h"
#include "transartm/segments.h"

namespace transartm {
namespace {

// Changes nothing, and copies p_tdx after every E-step. The last copy is that of the final theta.
// It serves one call of Transform, which prepares the batches in order.
class Recorder : public EdgeRegularizer {
 public:
  explicit Recorder(Matrix& out) : EdgeRegularizer("transaction_topics", {.tau = {1}}), out_(out) {}

  Term Prepare(const BatchContext& context, double) const override {
    float* rows = out_.data(edges_before_);
    edges_before_ += context.batch.num_edges();
    return [rows, &offsets = context.batch.container_offsets](const ContainerState& state,
                                                              EdgePosteriors posteriors) {
      std::copy_n(posteriors.values, posteriors.num_edges * posteriors.stride,
                  rows + offsets[state.container] * posteriors.stride);
    };
  }

 private:
  Matrix& out_;
  mutable size_t edges_before_ = 0;
};

}  // namespace

Matrix TransactionTopics(const MasterModel& model, const Collection& data, const Monitor& monitor) {
  const std::shared_ptr<const ModelState> state = model.state();
  Matrix posteriors(data.num_edges(), state->num_topics());
  ModelOptions options = *model.options();
  options.regularizers.push_back(std::make_shared<Recorder>(posteriors));
  // The recorder works only in this process.
  MasterModel(std::move(options), state)
      .Transform(ClusterOf(data) ? data.Slice(0, data.num_batches()) : data, monitor);
  return posteriors;
}

}  // namespace transartm
