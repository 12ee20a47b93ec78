#pragma once

#include "data/batch_reader.h"
#include "em/e_step.h"

namespace transartm {

// What work on other machines needs of a model.
struct RemoteModel {
  const ModelOptions& options;
  const ModelState& state;
  const VertexMap& vertices;
};

// The source of a collection whose batches lie on other machines, which can do the E-step there.
class RemoteBatches : public PartSource {
 public:
  // Null for any other collection.
  static const RemoteBatches* Of(const Collection& data) {
    return dynamic_cast<const RemoteBatches*>(&data.source());
  }

  // Tells the data from any other, however it is spread over the machines.
  virtual uint64_t fingerprint() const = 0;
  // As EStep::Run, for a request whose callbacks need no batch.
  virtual Evaluation RunEStep(const RemoteModel& model, const EStepRequest& request) const = 0;
};

}  // namespace transartm
