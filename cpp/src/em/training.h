#pragma once

#include <map>
#include <memory>
#include <string>

#include "em/state_store.h"
#include "parallel/processor_pool.h"
#include "transartm/collection.h"
#include "transartm/options.h"

namespace transartm {

// Where a fit stands, beyond the model itself.
struct Bookmark {
  size_t step = 0;
  std::map<std::string, std::shared_ptr<const Matrix>> matrices;
  std::map<std::string, std::string> attachments;
};

class Checkpoints {
 public:
  virtual ~Checkpoints() = default;
  // Where to begin: step 0, unless the fit is resumed. Call once.
  virtual Bookmark TakeStart() = 0;
  virtual bool Due() = 0;
  // Stores the model's current state with the bookmark.
  virtual void Save(Bookmark bookmark) = 0;
};

// What every estimator works with. The store holds a state whose layout suits the data.
struct Training {
  const ModelOptions& options;
  const Collection& data;
  StateStore& store;
  ProcessorPool& pool;
  const Monitor& monitor;
  Checkpoints& checkpoints;
};

}  // namespace transartm
