#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "em/state_store.h"
#include "transartm/error.h"
#include "transartm/model.h"

namespace transartm {

class MasterModel::Impl {
 public:
  // Held by whoever changes the model.
  class Writer {
   public:
    explicit Writer(Impl& impl) : busy_(impl.busy_) {
      if (busy_.exchange(true)) {
        throw Error("the model is being fitted or changed by another call; wait for it to end");
      }
    }
    ~Writer() { busy_ = false; }
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

   private:
    std::atomic<bool>& busy_;
  };

  std::shared_ptr<const ModelOptions> options() const {
    const std::lock_guard lock(mutex_);
    return options_;
  }

  void set_options(std::shared_ptr<const ModelOptions> options) {
    const std::lock_guard lock(mutex_);
    options_.swap(options);
  }

  // Returns read(options), during which the number of topics in the store stays that of the
  // options.
  template <typename Read>
  auto WithOptions(Read read) const {
    const std::lock_guard lock(mutex_);
    return read(options_);
  }

  // Changes both at once.
  void Replace(std::shared_ptr<const ModelOptions> options, StateStore::Content content) {
    const std::lock_guard lock(mutex_);
    options_.swap(options);
    content = store.Replace(std::move(content));
  }

  StateStore store;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const ModelOptions> options_;
  std::atomic<bool> busy_ = false;
};

}  // namespace transartm
